#include "math.hlsli"
