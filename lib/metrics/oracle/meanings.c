/* What a counter counts is taken from its description in Intel's files and in metrics-discovery. */
#include "metrics/oracle/meanings.h"

#include <math.h>

#define WORK(name) GCT_BIT(GCT_WORK_##name)
#define PIXELS(fate) GCT_BIT(GCT_WORK_PIXELS + GCT_PIXELS_##fate)
#define TRIANGLES(geometry) GCT_BIT(GCT_WORK_TRIANGLES + GCT_TRIANGLES_##geometry)
#define IN_COMPUTE(operation) GCT_BIT(GCT_WORK_IN_COMPUTE + GCT_DO_##operation)
#define IN_ANY_STAGE(operation)                                                 \
	((WORK(IN_VERTEX) | WORK(IN_PIXEL) | WORK(IN_ASYNC) | WORK(IN_COMPUTE)) \
	 << GCT_DO_##operation)

#define RECTANGLES GCT_WORKS_BETWEEN(GCT_WORK_PIXELS, GCT_WORK_TRIANGLES)
#define ALL_TRIANGLES GCT_WORKS_BETWEEN(GCT_WORK_TRIANGLES, GCT_WORK_IN_VERTEX)
#define DRAWS (RECTANGLES | ALL_TRIANGLES)
#define LIT_TRIANGLES (TRIANGLES(DRAWN) | TRIANGLES(CLIPPED))
#define CLIPPERS_TRIANGLES (ALL_TRIANGLES & ~TRIANGLES(STREAMED))
#define WRITTEN_RECTANGLES (PIXELS(WRITTEN) | PIXELS(BLENDED) | PIXELS(TEXTURED))
#define DISPATCHES (WORK(DISPATCH) | WORK(ASYNC_DISPATCH))
#define COMPUTE_EXERCISES GCT_WORKS_BETWEEN(GCT_WORK_IN_COMPUTE, GCT_WORKS)
#define FLOATS (IN_ANY_STAGE(FP32) | IN_ANY_STAGE(FP16))
#define ARITHMETIC (FLOATS | IN_ANY_STAGE(INTEGER) | IN_ANY_STAGE(MATH))
#define ANY_WORK GCT_WORKS_BETWEEN(0, GCT_WORKS)
#define NO_EXERCISE (ANY_WORK & ~GCT_EXERCISES)
#define NO_DRAW ((NO_EXERCISE & ~DRAWS) | COMPUTE_EXERCISES)

#define PIXELS_PER_QUAD 4
#define PER_LINE (1.0 / 64) /* Each of the exercises' messages covers that many bytes. */
#define MATH_SLOTS 4 /* That pipe has a quarter of a register's channels. */

/* Between the GPU's crystal and the CPU's clock, and for frequencies in whole MHz. */
#define CLOCK_SLACK 0.01
/* For the kernel's own requests. From Xe2, IGT allows a count of cycles twice as much. */
#define BUSY_SLACK 0.05
#define XE2_BUSY_SLACK 0.1
/* The kernel flushes around each batch, and not always equally often. */
#define FLUSH_SLACK 0.25

/* clang-format off */
#define EXACTLY(works, amount, step, ...) { works, GCT_##amount, step, step, __VA_ARGS__ }
#define BETWEEN(works, amount, least, most, ...) { works, GCT_##amount, least, most, __VA_ARGS__ }
#define EACH(works, ...) EXACTLY(works, PER_OPERATION, 1, __VA_ARGS__)
#define SINCE(layout) .since = GCT_LAYOUT_##layout
#define UNTIL(layout) .until = GCT_LAYOUT_##layout
#define BUSY_IN(works) EXACTLY(works, PER_CLOCK, 1, XE2_BUSY_SLACK, SINCE(XE2))
#define IDLE_IN(works) BETWEEN(works, PER_CLOCK, 0, BUSY_SLACK)
/* Up to gen11 an instruction takes either of two equal pipes, each half as wide as a register. */
#define EITHER_PIPE BETWEEN(IN_ANY_STAGE(FP32), PER_OPERATION, 0, 2, UNTIL(GEN11))
#define INSTRUCTIONS(kind) \
	{ "XVE_INST_EXECUTED_" kind, "events" }, { "XVE_INST_EXECUTED_" kind "_UTILIZATION", "percent" }
#define IN_SHADERS .in_shaders = true
#define REPEATED .in_shaders = true, .by_growth = true

const struct gct_meaning gct_meanings[] = {
	/* Time and the engines */
	{ "time", { { "GpuTime", "ns" } },
	  { EXACTLY(GCT_PAUSES & ~(WORK(COMPUTE_SPIN) | WORK(COPY_SPIN)), PER_CPU_NS, 1, CLOCK_SLACK),
	    EXACTLY(WORK(RENDER_SPIN), PER_REPORT_NS, 1) } },
	{ "clocks", { { "GpuCoreClocks", "cycles" } },
	  { EXACTLY(WORK(RENDER_SPIN), PER_POSSIBLE_CLOCK, 1, CLOCK_SLACK),
	    EXACTLY(WORK(RENDER_SPIN), PER_CLOCK, 1, SINCE(GEN8)) },
	  .role = GCT_ROLE_CLOCKS },
	{ "frequency", { { "AvgGpuCoreFrequency", "hz" } },
	  { EXACTLY(WORK(RENDER_SPIN), PER_POSSIBLE_HZ, 1, CLOCK_SLACK),
	    EXACTLY(WORK(RENDER_SPIN), PER_HZ, 1) } },
	{ "core-clocks",
	  { { "TEST_EVENT1_CYCLES_XECORE*", "cycles" }, { "TEST_EVENT1_CYCLES_AVERAGE", "cycles" },
	    { "TEST_EVENT1", "percent" } },
	  { BUSY_IN(WORK(RENDER_SPIN)) }, .whole = GCT_OF_CLOCKS },
	{ "busy", { { "GpuBusy", "percent" }, { "GPU_BUSY", "percent" } },
	  { EXACTLY(WORK(RENDER_SPIN), PER_CLOCK, 1, BUSY_SLACK, UNTIL(GEN125)),
	    BUSY_IN(WORK(RENDER_SPIN) | WORK(COMPUTE_SPIN)), IDLE_IN(WORK(IDLE)) },
	  .whole = GCT_OF_CLOCKS },
	{ "render-engine-busy", { { "COMMAND_PARSER_RENDER_ENGINE_BUSY", "percent" } },
	  { BUSY_IN(WORK(RENDER_SPIN)), IDLE_IN(GCT_PAUSES & ~WORK(RENDER_SPIN)) },
	  .whole = GCT_OF_CLOCKS },
	{ "compute-engine-busy", { { "COMMAND_PARSER_COMPUTE_ENGINE_BUSY", "percent" } },
	  { BUSY_IN(WORK(COMPUTE_SPIN)), IDLE_IN(GCT_PAUSES & ~WORK(COMPUTE_SPIN)) },
	  .whole = GCT_OF_COMPUTE_ENGINE_CLOCKS },
	{ "copy-engine-busy", { { "COMMAND_PARSER_COPY_ENGINE_BUSY", "percent" } },
	  { BUSY_IN(WORK(COPY_SPIN)), IDLE_IN(GCT_PAUSES & ~WORK(COPY_SPIN)) },
	  .whole = GCT_OF_CLOCKS },

	/* Commands and threads */
	{ "flushes", { { "COMMAND_PARSER_FLUSH_COUNT", "events" } },
	  { EACH(WORK(FLUSHES), FLUSH_SLACK) }, .by_growth = true },
	{ "draws", { { "COMMAND_PARSER_RENDER_ENGINE_DRAW_COUNT", "events" } },
	  { EXACTLY(PIXELS(WRITTEN) | TRIANGLES(DRAWN), ONCE, 1) }, NO_DRAW },
	{ "walkers", { { "COMMAND_PARSER_RENDER_ENGINE_DISPATCH_KERNEL_COUNT", "events" } },
	  { EXACTLY(WORK(DISPATCH), ONCE, 1) }, NO_EXERCISE },
	{ "async-walkers", { { "COMMAND_PARSER_COMPUTE_ENGINE_DISPATCH_KERNEL_COUNT", "events" } },
	  { EXACTLY(WORK(ASYNC_DISPATCH), ONCE, 1) }, NO_EXERCISE },
	{ "groups",
	  { { "GPGPU_THREADGROUP_COUNT", "events", .stage = GCT_STAGE_COMPUTE },
	    { "ASYNC_GPGPU_THREADGROUP_COUNT", "events", .stage = GCT_STAGE_ASYNC } },
	  { EXACTLY(DISPATCHES, PER_GROUP, 1) }, IN_SHADERS },
	{ "threads",
	  { { "@Threads", "threads" },
	    { "XVE_COMPUTE_THREAD_COUNT", "threads", .stage = GCT_STAGE_COMPUTE },
	    { "ASYNC_GPGPU_THREAD_EXIT_COUNT", "messages", .stage = GCT_STAGE_ASYNC } },
	  { EXACTLY(DISPATCHES | PIXELS(WRITTEN) | TRIANGLES(DRAWN), PER_THREAD, 1) },
	  IN_SHADERS, .role = GCT_ROLE_THREADS },

	/* Geometry. No source says what a rectangle does to a clipper that is switched off. */
	{ "vertices", { { "IA_VERTEX", "events" } },
	  { EXACTLY(PIXELS(WRITTEN) | TRIANGLES(DRAWN), PER_PRIMITIVE, GCT_TRIANGLE_VERTICES) },
	  NO_DRAW },
	{ "primitives", { { "IA_PRIMITIVE", "events" } },
	  { EXACTLY(PIXELS(WRITTEN) | TRIANGLES(DRAWN), PER_PRIMITIVE, 1) }, NO_DRAW },
	{ "streamed-vertices", { { "STREAMOUT_OUTPUT_VERTEX_COUNT", "events" } },
	  { EXACTLY(TRIANGLES(STREAMED), PER_PRIMITIVE, GCT_TRIANGLE_VERTICES) }, NO_DRAW },
	{ "streamed-primitives", { { "STREAMOUT_PRIMITIVE_WRITE_COUNT", "events" } },
	  { EXACTLY(TRIANGLES(STREAMED), PER_PRIMITIVE, 1) }, NO_EXERCISE },
	{ "clipper-vertices", { { "CLIPPER_INPUT_VERTEX", "events" } },
	  { EXACTLY(CLIPPERS_TRIANGLES, PER_PRIMITIVE, GCT_TRIANGLE_VERTICES) }, NO_DRAW },
	{ "clipper-culled", { { "CLIPPER_PRIMITIVE_CULL", "events" } },
	  { EXACTLY(TRIANGLES(CULLED_EARLY), PER_PRIMITIVE, 1) }, NO_EXERCISE },
	{ "clipped", { { "CLIPPER_PRIMITIVE_FAR_NEAR_CLIP", "events" } },
	  { EXACTLY(TRIANGLES(CLIPPED), PER_PRIMITIVE, 1) }, NO_EXERCISE },
	{ "clipper-output", { { "CLIPPER_PRIMITIVE_OUTPUT", "events" } },
	  { EXACTLY(LIT_TRIANGLES | TRIANGLES(CULLED_LATE), PER_PRIMITIVE, 1) },
	  NO_DRAW | TRIANGLES(CULLED_EARLY) },
	{ "setup-culled", { { "STRIPSFAN_OBJECT_CULL", "events" } },
	  { EXACTLY(TRIANGLES(CULLED_LATE), PER_PRIMITIVE, 1) }, NO_EXERCISE },
	{ "setup-output", { { "STRIPSFAN_OBJECT_COUNT", "events" } },
	  { EXACTLY(TRIANGLES(DRAWN), PER_PRIMITIVE, 1),
	    BETWEEN(TRIANGLES(CLIPPED), PER_PRIMITIVE, 1, 2) },
	  NO_DRAW | ALL_TRIANGLES },

	/* Pixels. A counter of quads sees those on the edge between two triangles twice. */
	{ "rasterized-pixels",
	  { { "RasterizedPixels", "pixels" }, { "RASTERIZER_SAMPLE_OUTPUT", "pixels" } },
	  { EXACTLY(RECTANGLES, PER_PIXEL, 1), BETWEEN(LIT_TRIANGLES, PER_PIXEL, 1, 2) },
	  NO_DRAW | DRAWS, .quad_slot = GCT_SLOT_A + 21 },
	{ "lit-samples", { { "RASTERIZER_SAMPLE_OUTPUT", "events" } },
	  { EXACTLY(PIXELS(WRITTEN) | LIT_TRIANGLES, PER_PIXEL, 1) }, NO_DRAW },
	{ "written-pixels",
	  { { "SamplesWritten", "pixels" }, { "PIXEL_WRITE", "pixels" }, { "PIXEL_WRITE", "events" } },
	  { EXACTLY(WRITTEN_RECTANGLES, PER_PIXEL, 1), BETWEEN(LIT_TRIANGLES, PER_PIXEL, 1, 2) },
	  NO_DRAW | DRAWS, .quad_slot = GCT_SLOT_A + 26 },
	{ "blended-pixels",
	  { { "SamplesBlended", "pixels" }, { "PIXEL_BLEND", "pixels" }, { "PIXEL_BLEND", "events" } },
	  { EXACTLY(PIXELS(BLENDED), PER_PIXEL, 1) }, ANY_WORK },
	{ "killed-pixels", { { "SamplesKilledInPs", "pixels" }, { "SHADER_PIX_KILL", "events" } },
	  { EXACTLY(PIXELS(DISCARDED), PER_PIXEL, 1) }, ANY_WORK },
	{ "early-depth-failures", { { "EarlyDepthTestFails", "pixels" } },
	  { EXACTLY(PIXELS(FAIL_EARLY_DEPTH), PER_PIXEL, 1) }, ANY_WORK & ~PIXELS(FAIL_LATE_DEPTH) },
	{ "some-early-depth-failures",
	  { { "HiDepthTestFails", "pixels" },
	    { "EARLY_DEPTH_STENCIL_TEST_FAIL_*", "events", PIXELS_PER_QUAD } },
	  { BETWEEN(PIXELS(FAIL_EARLY_DEPTH), PER_PIXEL, 0, 1) }, ANY_WORK & ~PIXELS(FAIL_LATE_DEPTH) },
	/* Haswell's formula takes the killed pixels out of this counter, so others may have them in. */
	{ "late-failures",
	  { { "PixelsFailingPostPsTests", "pixels" },
	    { "POSTPS_DEPTH_STENCIL_ALPHA_TEST_FAIL", "pixels" } },
	  { EXACTLY(PIXELS(FAIL_LATE_DEPTH) | PIXELS(FAIL_ALPHA), PER_PIXEL, 1) },
	  ANY_WORK & ~PIXELS(DISCARDED) },
	{ "late-depth-failures",
	  { { "PostPsDepthTestFails", "pixels" },
	    { "POSTPS_DEPTH_STENCIL_TEST_FAIL", "events", PIXELS_PER_QUAD } },
	  { EXACTLY(PIXELS(FAIL_LATE_DEPTH), PER_PIXEL, 1) }, ANY_WORK & ~PIXELS(DISCARDED) },
	{ "alpha-failures",
	  { { "AlphaTestFails", "pixels" }, { "POSTPS_ALPHA_TEST_FAIL", "events", PIXELS_PER_QUAD } },
	  { EXACTLY(PIXELS(FAIL_ALPHA), PER_PIXEL, 1) }, ANY_WORK },
	{ "texels",
	  { { "SamplerTexels", "texels" }, { "SAMPLER_2X2_READ", "texels" },
	    { "SAMPLER_2X2_READ", "events", PIXELS_PER_QUAD },
	    { "SamplerAccesses", "messages", PIXELS_PER_QUAD } },
	  { EXACTLY(PIXELS(TEXTURED), PER_PIXEL, 1) }, ANY_WORK },
	{ "texture-cache",
	  { { "SamplerTexelMisses", "texels" }, { "L3SamplerThroughput", "bytes" },
	    { "SAMPLER_TEXTURE_CACHE_*", "events" } },
	  .still = ANY_WORK & ~PIXELS(TEXTURED) },

	/* Messages */
	{ "local-reads",
	  { { "SlmReads", "messages" }, { "XVE_SLM_READ_MESSAGE_COUNT", "messages" },
	    { "SlmBytesRead", "bytes", PER_LINE }, { "SLM_BYTE_READ", "bytes", PER_LINE } },
	  { EACH(IN_COMPUTE(LOCAL_READ)) }, ANY_WORK, REPEATED },
	{ "local-writes",
	  { { "SlmWrites", "messages" }, { "XVE_SLM_WRITE_MESSAGE_COUNT", "messages" },
	    { "SlmBytesWritten", "bytes", PER_LINE }, { "SLM_BYTE_WRITE", "bytes", PER_LINE } },
	  { EACH(IN_COMPUTE(LOCAL_WRITE)) }, ANY_WORK, REPEATED },
	{ "global-reads",
	  { { "XVE_LOAD_STORE_CACHE_READ_MESSAGE_COUNT", "messages" },
	    { "LOAD_STORE_CACHE_BYTE_READ", "bytes", PER_LINE } },
	  { EACH(IN_COMPUTE(GLOBAL_READ)) },
	  COMPUTE_EXERCISES & ~(IN_COMPUTE(SEND) | IN_COMPUTE(ATOMIC)), REPEATED },
	{ "global-writes",
	  { { "XVE_LOAD_STORE_CACHE_WRITE_MESSAGE_COUNT", "messages" },
	    { "LOAD_STORE_CACHE_BYTE_WRITE", "bytes", PER_LINE } },
	  { EACH(IN_COMPUTE(GLOBAL_WRITE)) }, COMPUTE_EXERCISES & ~IN_COMPUTE(ATOMIC), REPEATED },
	{ "global-accesses",
	  { { "ShaderMemoryAccesses", "messages" }, { "L3ShaderThroughput", "bytes", PER_LINE } },
	  { EACH(IN_COMPUTE(GLOBAL_READ) | IN_COMPUTE(GLOBAL_WRITE)) },
	  ARITHMETIC | IN_COMPUTE(BARRIER), REPEATED },
	{ "atomics",
	  { { "ShaderAtomics", "messages" }, { "XVE_ATOMIC_ACCESS_COUNT", "messages" },
	    { "XVE_LOAD_STORE_CACHE_ATOMIC_MESSAGE_COUNT", "events" },
	    { "L3_ATOMIC_ACCESS", "events" } },
	  { EACH(IN_COMPUTE(ATOMIC), .other_step = GCT_SIMD_WIDTH) }, ANY_WORK, REPEATED },
	{ "barriers",
	  { { "ShaderBarriers", "messages" }, { "XVE_BARRIER_MESSAGE_COUNT", "messages" },
	    { "XVE_INST_EXECUTED_BARRIER", "events" } },
	  { EACH(IN_COMPUTE(BARRIER), .other_step = 1.0 / GCT_TRIAL_GROUP_THREADS) },
	  ANY_WORK, REPEATED },

	/* Instructions, each as wide as a register. Gfx12.5 moved integers to the second pipe. */
	{ "first-pipe",
	  { { "@FpuActive", "percent" }, { "FpuActive", "percent" }, { "@Fpu0Active", "percent" },
	    { "Fpu0Active", "percent" }, INSTRUCTIONS("ALU0_@") },
	  { EITHER_PIPE, EACH(FLOATS, SINCE(GEN12)),
	    EACH(IN_ANY_STAGE(INTEGER), SINCE(GEN12), UNTIL(GEN12)),
	    EXACTLY(IN_ANY_STAGE(INTEGER), PER_OPERATION, 0, SINCE(GEN125)),
	    EXACTLY(IN_ANY_STAGE(MATH), PER_OPERATION, 0, SINCE(GEN12)) },
	  IN_ANY_STAGE(SEND), REPEATED, .role = GCT_ROLE_FIRST_PIPE },
	{ "second-pipe",
	  { { "@EmActive", "percent" }, { "EmActive", "percent" }, { "@Fpu1Active", "percent" },
	    { "Fpu1Active", "percent" }, INSTRUCTIONS("ALU1_@") },
	  { EITHER_PIPE, EACH(IN_ANY_STAGE(INTEGER), SINCE(GEN125)),
	    EACH(IN_ANY_STAGE(MATH), .other_step = MATH_SLOTS, SINCE(GEN12), UNTIL(GEN125)),
	    EXACTLY(IN_ANY_STAGE(MATH), PER_OPERATION, 0, SINCE(XE2)),
	    EXACTLY(IN_ANY_STAGE(FP32), PER_OPERATION, 0, SINCE(GEN12)) },
	  IN_ANY_STAGE(SEND), REPEATED, .role = GCT_ROLE_SECOND_PIPE },
	{ "send-pipe",
	  { { "@SendActive", "percent" }, { "SendActive", "percent" }, { "EuSendActive", "percent" },
	    INSTRUCTIONS("SEND_@") },
	  { EACH(IN_ANY_STAGE(SEND)) }, ARITHMETIC, REPEATED },
	{ "fp32", { { "XveFpuFlt32", "percent" }, INSTRUCTIONS("FP32") },
	  { EACH(IN_COMPUTE(FP32)) }, GCT_EXERCISES & ~IN_ANY_STAGE(FP32) &
	  ~IN_ANY_STAGE(FP32_AND_INTEGER) & ~IN_ANY_STAGE(MATH), REPEATED },
	{ "fp16", { { "XveFpuFlt16", "percent" }, INSTRUCTIONS("FP16") },
	  { EACH(IN_COMPUTE(FP16)) }, ANY_WORK & ~IN_ANY_STAGE(FP16), REPEATED },
	{ "int32", { INSTRUCTIONS("INT32") },
	  { EACH(IN_COMPUTE(INTEGER)) }, FLOATS | IN_ANY_STAGE(MATH), REPEATED },
	{ "int16", { INSTRUCTIONS("INT16") }, .still = ARITHMETIC, REPEATED },
	{ "math", { INSTRUCTIONS("MATH") },
	  { EACH(IN_COMPUTE(MATH), .other_step = MATH_SLOTS) }, ANY_WORK & ~IN_ANY_STAGE(MATH),
	  REPEATED },
	{ "instructions", { { "XVE_INST_ISSUED_ALL", "events" } },
	  { EACH(ARITHMETIC), EXACTLY(IN_COMPUTE(FP32_AND_INTEGER), PER_OPERATION, 2) }, REPEATED },
	{ "issue-rate", { { "EuAvgIpcRate", "number" }, { "XveAvgIpcRate", "number" } },
	  { BETWEEN(IN_COMPUTE(FP32) | IN_COMPUTE(FP32_AND_INTEGER) | IN_COMPUTE(MATH), ONCE, 1, 2) },
	  .role = GCT_ROLE_ISSUE_RATE },

	/* The EUs' time */
	{ "both-pipes",
	  { { "EuFpuBothActive", "percent" }, { "@EuBothFpuActive", "percent" },
	    { "EuFpuEmActive", "percent" }, { "XveFpuEmActive", "percent" },
	    { "XVE_PIPE_ALU0_AND_ALU1_ACTIVE", "percent" },
	    { "XVE_PIPE_ALU0_AND_ALU1_ACTIVE_CYCLES", "events" } },
	  IN_SHADERS, .role = GCT_ROLE_BOTH_PIPES },
	{ "eu-active",
	  { { "EuActive", "percent" }, { "@EuActive", "percent" }, { "XveActive", "percent" },
	    { "XVE_ACTIVE", "percent" }, { "XVE_ACTIVE_@", "percent" },
	    { "XVE_ACTIVE_CYCLES", "events" }, { "XVE_ACTIVE_CYCLES_@", "events" } },
	  { BETWEEN(DISPATCHES | PIXELS(WRITTEN) | TRIANGLES(DRAWN), PER_THREAD, 1, INFINITY),
	    BETWEEN(IN_ANY_STAGE(FP32), PER_OPERATION, 1, INFINITY) }, IN_SHADERS },
	{ "eu-stalled",
	  { { "EuStall", "percent" }, { "@EuStall", "percent" }, { "XveStall", "percent" },
	    { "XVE_STALL", "percent" }, { "XVE_STALL_@", "percent" },
	    { "XVE_STALL_CYCLES", "events" }, { "XVE_STALL_CYCLES_@", "events" } },
	  { BETWEEN(IN_ANY_STAGE(SEND), ONCE, 1, INFINITY) }, IN_SHADERS },
	{ "occupancy",
	  { { "EuThreadOccupancy", "percent" }, { "XveThreadOccupancy", "percent" },
	    { "XVE_THREADS_OCCUPANCY_ALL", "percent" },
	    { "XVE_THREADS_OCCUPANCY_CYCLES_ALL", "events" } },
	  { BETWEEN(IN_COMPUTE(FP32), PER_OPERATION, 1, INFINITY) },
	  IN_SHADERS, .whole = GCT_OF_THREAD_CLOCKS },

	/* Of these, only when they stand still is known. */
	{ "unused-features",
	  { { "*XMX*", "*" }, { "*Xmx*", "*" }, { "*_ALU2_*", "*" }, { "*FP64*", "*" },
	    { "XveFpuFlt64", "*" }, { "XVE_INST_EXECUTED_INT64", "*" },
	    { "XVE_SLM_ATOMIC_MESSAGE_COUNT", "*" }, { "PostPsStencilTestFails", "*" } },
	  .still = ANY_WORK },
	{ "unused-pipelines", { { "RT_*", "*" }, { "AMFS_*", "*" }, { "TASK_*", "*" } },
	  .still = ANY_WORK },
	{ "other-shader-events",
	  { { "@Eu*PerThread", "*" }, { "@Duration", "*" }, { "Eu*Instruction", "*" },
	    { "XVE_*", "*" }, { "SLM_*", "*" }, { "GPGPU_DISPATCH", "*" } },
	  IN_SHADERS },

	/* These have no oracle, unless a set has two spellings that must agree. */
	{ "memory-reads",
	  { { "GPU_MEMORY_BYTE_READ", "bytes" }, { "GPU_MEMORY_BYTE_READ_RATE", "gbps" } },
	  { BETWEEN(PIXELS(BLENDED), ONCE, 0, INFINITY) },
	  .why_unknown = "caches and other clients decide the traffic" },
	{ "memory-writes",
	  { { "GPU_MEMORY_BYTE_WRITE", "bytes" }, { "GPU_MEMORY_BYTE_WRITE_RATE", "gbps" } },
	  { BETWEEN(PIXELS(WRITTEN), ONCE, 0, INFINITY) },
	  .why_unknown = "caches and other clients decide the traffic" },
	{ "waiting",
	  { { "*_AVAILABLE", "*" }, { "*_READY", "*" }, { "*FULL", "*" }, { "*_STALL", "*" },
	    { "*_ACTIVE", "*" }, { "L3_BUSY", "*" }, { "EuIdle", "*" } },
	  .why_unknown = "no source says how long a unit works or waits" },
	{ "traffic",
	  { { "*L3_*", "*" }, { "*CACHE_*", "*" }, { "*MEM*", "*" }, { "Gti*", "*" },
	    { "TLB_*", "*" }, { "COMPRESSOR_*", "*" }, { "COPY_ENGINE_*", "*" } },
	  .why_unknown = "caches and other clients decide the traffic" },
	{ "packing",
	  { { "URB_*", "*" }, { "*_TRANSACTION_OUTPUT", "*" }, { "PIXEL_2X2_LIT_*", "*" },
	    { "STREAMOUT_PRIMITIVE_STORAGE_NEED", "*" } },
	  .why_unknown = "the hardware chooses how to divide the work" },
	{ "test-signals", { { "TEST_EVENT*", "*" } },
	  .why_unknown = "it is a test signal, and no work moves it" },
	{ "hierarchical-depth", { { "HIZ_*", "*" } },
	  .why_unknown = "no work has a hierarchical depth buffer" },
	{ NULL },
};
/* clang-format on */
