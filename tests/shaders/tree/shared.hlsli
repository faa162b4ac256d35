struct Counter { uint count; };
enum Mode { Add, Multiply };
struct Settings { uint amount; Mode mode; };
ConstantBuffer<Settings> settings : register(b0, space1);
RWStructuredBuffer<Counter> counters : register(u0, space1);
