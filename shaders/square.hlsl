RWStructuredBuffer<float> numbers;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint count, stride;
    numbers.GetDimensions(count, stride);
    if (id < count) numbers[id] *= numbers[id];
}
