struct Node;
struct Node { vk::BufferPointer<Node> next; float value; };
struct List { vk::BufferPointer<Node> head; };

[[vk::push_constant]] List list;
RWStructuredBuffer<float> found;

[numthreads(1, 1, 1)]
void main() { found[0] = list.head.Get().value * 10 + list.head.Get().next.Get().value; }
