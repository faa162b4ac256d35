[[vk::input_attachment_index(0)]] SubpassInput earlier;

float4 ps_main() : SV_Target { return earlier.SubpassLoad() + 1; }
