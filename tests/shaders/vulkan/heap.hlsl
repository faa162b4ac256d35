[numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<float> found = ResourceDescriptorHeap[0];
    Texture2D image = ResourceDescriptorHeap[1];
    SamplerState nearest = SamplerDescriptorHeap[0];
    found[0] = round(255 * image.SampleLevel(nearest, 0.9, 0).r);
}
