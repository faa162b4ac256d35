float gain = 2.5;
int3 origin = int3(1, -2, 3);
float bias;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = gain * origin.y + bias; }
