<?xml version="1.0"?>
<!--
  GctBasic from Broadwell to Meteor Lake. Pixels and samples are counted in fours.
  GpuTime takes whole seconds and the rest apart, so that it is exact in 64 bits.
-->
<metrics>
  <set symbol_name="GctBasic" name="Basic counters"
    chipset="gen8 gen9 gen10 gen11 Xe-HPG Xe-LPG"
    hw_config_guid="3a70875d-d636-49c5-80cc-d13c14d6bfa5">
    <counter symbol_name="GpuTime" name="GPU time"
      description="Time between the reports."
      data_type="uint64" units="ns" semantic_type="duration"
      equation="GPU_TIME 0 READ $GpuTimestampFrequency UDIV 1000000000 UMUL
        GPU_TIME 0 READ GPU_TIME 0 READ $GpuTimestampFrequency UDIV $GpuTimestampFrequency UMUL USUB
        1000000000 UMUL $GpuTimestampFrequency UDIV UADD"/>
    <counter symbol_name="GpuCoreClocks" name="GPU clocks"
      description="Ticks of the GPU clock."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="GPU_CLOCK 0 READ"/>
    <counter symbol_name="AvgGpuCoreFrequency" name="Average frequency"
      description="Ticks of the GPU clock per second."
      data_type="float" units="hz" semantic_type="event" max_equation="$GpuMaxFrequency"
      equation="$GpuCoreClocks GPU_TIME 0 READ FDIV $GpuTimestampFrequency FMUL"/>
    <counter symbol_name="GpuBusyCycles" name="Busy cycles"
      description="Ticks in which the GPU had work."
      data_type="uint64" units="cycles" semantic_type="event" max_equation="$GpuCoreClocks"
      equation="A 0 READ"/>
    <counter symbol_name="GpuBusy" name="Busy"
      description="Share of the ticks in which the GPU had work."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$GpuBusyCycles $GpuCoreClocks FDIV 100 FMUL"/>
    <counter symbol_name="EuActiveCycles" name="EU active cycles"
      description="Ticks in which an EU executed, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      max_equation="$GpuCoreClocks $EuCoresTotalCount UMUL"
      equation="A 7 READ"/>
    <counter symbol_name="EuActive" name="EU active"
      description="Share of the ticks in which the average EU executed."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$EuActiveCycles $GpuCoreClocks $EuCoresTotalCount UMUL FDIV 100 FMUL"/>
    <counter symbol_name="EuStallCycles" name="EU stall cycles"
      description="Ticks in which an EU had threads but stood still, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      max_equation="$GpuCoreClocks $EuCoresTotalCount UMUL"
      equation="A 8 READ"/>
    <counter symbol_name="EuStall" name="EU stall"
      description="Share of the ticks in which the average EU had threads but stood still."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$EuStallCycles $GpuCoreClocks $EuCoresTotalCount UMUL FDIV 100 FMUL"/>
    <counter symbol_name="VsThreads" name="VS threads"
      description="Threads started for vertex shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 1 READ"/>
    <counter symbol_name="HsThreads" name="HS threads"
      description="Threads started for hull shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 2 READ"/>
    <counter symbol_name="DsThreads" name="DS threads"
      description="Threads started for domain shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 3 READ"/>
    <counter symbol_name="GsThreads" name="GS threads"
      description="Threads started for geometry shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 5 READ"/>
    <counter symbol_name="PsThreads" name="PS threads"
      description="Threads started for pixel shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 6 READ"/>
    <counter symbol_name="CsThreads" name="CS threads"
      description="Threads started for compute shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 4 READ"/>
    <counter symbol_name="RasterizedPixels" name="Rasterized pixels"
      description="Pixels that the rasterizer put out."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 21 READ 4 UMUL"/>
    <counter symbol_name="SamplesKilledInPs" name="Samples killed"
      description="Samples that pixel shaders discarded."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 24 READ 4 UMUL"/>
    <counter symbol_name="SamplesWritten" name="Samples written"
      description="Samples written to render targets."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 26 READ 4 UMUL"/>
    <counter symbol_name="SamplesBlended" name="Samples blended"
      description="Samples blended into render targets."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 27 READ 4 UMUL"/>
    <counter symbol_name="SamplerTexels" name="Texels"
      description="Texels that the samplers delivered."
      data_type="uint64" units="texels" semantic_type="event"
      equation="A 28 READ 4 UMUL"/>
    <register_config type="NOA" availability="$GctGraphicsVersion 100 ULT">
      <register type="NOA" address="0x9840" value="0x00000080"/> <!-- GDT_CHICKEN_BITS: NOA on -->
    </register_config>
    <register_config type="NOA" availability="$GctGraphicsVersion 100 UGTE">
      <register type="NOA" address="0x0d04" value="0x00000200"/> <!-- RPM_CONFIG1: NOA on -->
    </register_config>
    <register_config type="OA" availability="$GctGraphicsVersion 120 ULT">
      <register type="OA" address="0x2710" value="0x00000000"/>
      <register type="OA" address="0x2714" value="0x00800000"/> <!-- B0 to B3: unused -->
      <register type="OA" address="0x2720" value="0x00000000"/>
      <register type="OA" address="0x2724" value="0x00800000"/> <!-- B4 to B7: unused -->
      <register type="OA" address="0x2740" value="0x00000000"/> <!-- No report trigger -->
    </register_config>
    <register_config type="OA" availability="$GctGraphicsVersion 120 UGTE">
      <register type="OA" address="0xd900" value="0x00000000"/>
      <register type="OA" address="0xd904" value="0x00800000"/> <!-- B0 to B3: unused -->
      <register type="OA" address="0xd910" value="0x00000000"/>
      <register type="OA" address="0xd914" value="0x00800000"/> <!-- B4 to B7: unused -->
      <register type="OA" address="0xd920" value="0x00000000"/> <!-- No report trigger -->
      <register type="OA" address="0xdc40" value="0x00000000"/> <!-- No second comparators -->
    </register_config>
    <register_config type="FLEX">
      <register type="FLEX" address="0xe458" value="0x00005004"/> <!-- A7 active, A8 stalled -->
    </register_config>
    <register_config type="FLEX" availability="$GctGraphicsVersion 110 ==">
      <register type="FLEX" address="0xe65c" value="0xffffffff"/> <!-- As Intel's sets -->
    </register_config>
  </set>

  <!-- An EU event takes four flex counters here. -->
  <set symbol_name="GctBasic" name="Basic counters"
    chipset="gen12"
    hw_config_guid="84ba5d6f-73b9-4ffa-95cf-db2eccc72f4a">
    <counter symbol_name="GpuTime" name="GPU time"
      description="Time between the reports."
      data_type="uint64" units="ns" semantic_type="duration"
      equation="GPU_TIME 0 READ $GpuTimestampFrequency UDIV 1000000000 UMUL
        GPU_TIME 0 READ GPU_TIME 0 READ $GpuTimestampFrequency UDIV $GpuTimestampFrequency UMUL USUB
        1000000000 UMUL $GpuTimestampFrequency UDIV UADD"/>
    <counter symbol_name="GpuCoreClocks" name="GPU clocks"
      description="Ticks of the GPU clock."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="GPU_CLOCK 0 READ"/>
    <counter symbol_name="AvgGpuCoreFrequency" name="Average frequency"
      description="Ticks of the GPU clock per second."
      data_type="float" units="hz" semantic_type="event" max_equation="$GpuMaxFrequency"
      equation="$GpuCoreClocks GPU_TIME 0 READ FDIV $GpuTimestampFrequency FMUL"/>
    <counter symbol_name="GpuBusyCycles" name="Busy cycles"
      description="Ticks in which the GPU had work."
      data_type="uint64" units="cycles" semantic_type="event" max_equation="$GpuCoreClocks"
      equation="A 0 READ"/>
    <counter symbol_name="GpuBusy" name="Busy"
      description="Share of the ticks in which the GPU had work."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$GpuBusyCycles $GpuCoreClocks FDIV 100 FMUL"/>
    <counter symbol_name="EuActiveCycles" name="EU active cycles"
      description="Ticks in which an EU executed, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      max_equation="$GpuCoreClocks $EuCoresTotalCount UMUL"
      equation="A 7 READ A 8 READ UADD A 9 READ UADD A 10 READ UADD"/>
    <counter symbol_name="EuActive" name="EU active"
      description="Share of the ticks in which the average EU executed."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$EuActiveCycles $GpuCoreClocks $EuCoresTotalCount UMUL FDIV 100 FMUL"/>
    <counter symbol_name="EuStallCycles" name="EU stall cycles"
      description="Ticks in which an EU had threads but stood still, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      max_equation="$GpuCoreClocks $EuCoresTotalCount UMUL"
      equation="A 11 READ A 12 READ UADD A 13 READ UADD A 14 READ UADD"/>
    <counter symbol_name="EuStall" name="EU stall"
      description="Share of the ticks in which the average EU had threads but stood still."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$EuStallCycles $GpuCoreClocks $EuCoresTotalCount UMUL FDIV 100 FMUL"/>
    <counter symbol_name="VsThreads" name="VS threads"
      description="Threads started for vertex shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 1 READ"/>
    <counter symbol_name="HsThreads" name="HS threads"
      description="Threads started for hull shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 2 READ"/>
    <counter symbol_name="DsThreads" name="DS threads"
      description="Threads started for domain shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 3 READ"/>
    <counter symbol_name="GsThreads" name="GS threads"
      description="Threads started for geometry shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 5 READ"/>
    <counter symbol_name="PsThreads" name="PS threads"
      description="Threads started for pixel shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 6 READ"/>
    <counter symbol_name="CsThreads" name="CS threads"
      description="Threads started for compute shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 4 READ"/>
    <counter symbol_name="RasterizedPixels" name="Rasterized pixels"
      description="Pixels that the rasterizer put out."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 21 READ 4 UMUL"/>
    <counter symbol_name="SamplesKilledInPs" name="Samples killed"
      description="Samples that pixel shaders discarded."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 24 READ 4 UMUL"/>
    <counter symbol_name="SamplesWritten" name="Samples written"
      description="Samples written to render targets."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 26 READ 4 UMUL"/>
    <counter symbol_name="SamplesBlended" name="Samples blended"
      description="Samples blended into render targets."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 27 READ 4 UMUL"/>
    <counter symbol_name="SamplerTexels" name="Texels"
      description="Texels that the samplers delivered."
      data_type="uint64" units="texels" semantic_type="event"
      equation="A 28 READ 4 UMUL"/>
    <register_config type="NOA">
      <register type="NOA" address="0x0d04" value="0x00000200"/> <!-- RPM_CONFIG1: NOA on -->
    </register_config>
    <register_config type="OA">
      <register type="OA" address="0xd900" value="0x00000000"/>
      <register type="OA" address="0xd904" value="0x00800000"/> <!-- B0 to B3: unused -->
      <register type="OA" address="0xd910" value="0x00000000"/>
      <register type="OA" address="0xd914" value="0x00800000"/> <!-- B4 to B7: unused -->
      <register type="OA" address="0xd920" value="0x00000000"/> <!-- No report trigger -->
      <register type="OA" address="0xdc40" value="0x00000000"/> <!-- No second comparators -->
    </register_config>
    <register_config type="FLEX">
      <register type="FLEX" address="0xe458" value="0x00804704"/> <!-- A7 to A10: active -->
      <register type="FLEX" address="0xe558" value="0x00a04904"/>
      <register type="FLEX" address="0xe658" value="0x00805705"/> <!-- A11 to A14: stalled -->
      <register type="FLEX" address="0xe758" value="0x00a05905"/>
      <register type="FLEX" address="0xe65c" value="0xffffffff"/> <!-- As Intel's sets -->
    </register_config>
  </set>

  <!-- Ponte Vecchio has no 3D pipeline. -->
  <set symbol_name="GctBasic" name="Basic counters"
    chipset="Xe-HPC"
    hw_config_guid="b2b15197-0b39-4597-89d9-8c982ffb3b69">
    <counter symbol_name="GpuTime" name="GPU time"
      description="Time between the reports."
      data_type="uint64" units="ns" semantic_type="duration"
      equation="GPU_TIME 0 READ $GpuTimestampFrequency UDIV 1000000000 UMUL
        GPU_TIME 0 READ GPU_TIME 0 READ $GpuTimestampFrequency UDIV $GpuTimestampFrequency UMUL USUB
        1000000000 UMUL $GpuTimestampFrequency UDIV UADD"/>
    <counter symbol_name="GpuCoreClocks" name="GPU clocks"
      description="Ticks of the GPU clock."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="GPU_CLOCK 0 READ"/>
    <counter symbol_name="AvgGpuCoreFrequency" name="Average frequency"
      description="Ticks of the GPU clock per second."
      data_type="float" units="hz" semantic_type="event" max_equation="$GpuMaxFrequency"
      equation="$GpuCoreClocks GPU_TIME 0 READ FDIV $GpuTimestampFrequency FMUL"/>
    <counter symbol_name="GpuBusyCycles" name="Busy cycles"
      description="Ticks in which the GPU had work."
      data_type="uint64" units="cycles" semantic_type="event" max_equation="$GpuCoreClocks"
      equation="A 0 READ"/>
    <counter symbol_name="GpuBusy" name="Busy"
      description="Share of the ticks in which the GPU had work."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$GpuBusyCycles $GpuCoreClocks FDIV 100 FMUL"/>
    <counter symbol_name="CsThreads" name="CS threads"
      description="Threads started for compute shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 4 READ"/>
    <register_config type="NOA">
      <register type="NOA" address="0x0d04" value="0x00000200"/> <!-- RPM_CONFIG1: NOA on -->
    </register_config>
    <register_config type="OA">
      <register type="OA" address="0xd900" value="0x00000000"/>
      <register type="OA" address="0xd904" value="0x00800000"/> <!-- B0 to B3: unused -->
      <register type="OA" address="0xd910" value="0x00000000"/>
      <register type="OA" address="0xd914" value="0x00800000"/> <!-- B4 to B7: unused -->
      <register type="OA" address="0xd920" value="0x00000000"/> <!-- No report trigger -->
      <register type="OA" address="0xdc40" value="0x00000000"/> <!-- No second comparators -->
    </register_config>
  </set>
</metrics>
