struct Ramp { char step; double start; short taps[3]; };

kernel void fill(global double *out, struct Ramp ramp, float3 scale, char flag) { out[flag] = ramp.start * scale.x; }

__attribute__((reqd_work_group_size(16, 4, 1)))
kernel void clear(global int *out) { *out = 0; }
