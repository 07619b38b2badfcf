<?xml version="1.0"?>
<!--
  GctBasic from Ironlake to Haswell.
  GpuTime takes whole seconds and the rest apart, so that it is exact in 64 bits.
-->
<metrics>
  <!-- The unit of the timestamp is not documented, and there is no clock. -->
  <set symbol_name="GctBasic" name="Basic counters"
    chipset="gen5"
    hw_config_guid="d5f71fb0-235f-4e57-9755-273f2b796efa">
    <counter symbol_name="EuActiveCycles" name="EU active cycles"
      description="Ticks in which an EU executed, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="A 15 READ"/>
    <counter symbol_name="EuStallCycles" name="EU stall cycles"
      description="Ticks in which an EU had threads but stood still, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="A 16 READ"/>
    <counter symbol_name="SamplerTexels" name="Texels"
      description="Texels that the samplers delivered."
      data_type="uint64" units="texels" semantic_type="event"
      equation="A 22 READ"/>
  </set>

  <set symbol_name="GctBasic" name="Basic counters"
    chipset="gen6"
    hw_config_guid="90a9152f-2129-4919-95f8-9f53e1dfd270">
    <counter symbol_name="GpuTime" name="GPU time"
      description="Time between the reports."
      data_type="uint64" units="ns" semantic_type="duration"
      equation="GPU_TIME 0 READ $GpuTimestampFrequency UDIV 1000000000 UMUL
        GPU_TIME 0 READ GPU_TIME 0 READ $GpuTimestampFrequency UDIV $GpuTimestampFrequency UMUL USUB
        1000000000 UMUL $GpuTimestampFrequency UDIV UADD"/>
    <counter symbol_name="GpuBusyCycles" name="Busy cycles"
      description="Ticks in which the GPU had work."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="A 26 READ"/>
    <counter symbol_name="EuActiveCycles" name="EU active cycles"
      description="Ticks in which an EU executed, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="A 0 READ"/>
    <counter symbol_name="EuStallCycles" name="EU stall cycles"
      description="Ticks in which an EU had threads but stood still, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="A 1 READ"/>
    <counter symbol_name="VsThreads" name="VS threads"
      description="Threads started for vertex shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 5 READ"/>
    <counter symbol_name="GsThreads" name="GS threads"
      description="Threads started for geometry shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 10 READ"/>
    <counter symbol_name="PsThreads" name="PS threads"
      description="Threads started for pixel shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 15 READ"/>
    <counter symbol_name="SamplesKilledInPs" name="Samples killed"
      description="Samples that pixel shaders discarded."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 21 READ"/>
    <counter symbol_name="SamplesWritten" name="Samples written"
      description="Samples written to render targets."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 25 READ"/>
  </set>

  <set symbol_name="GctBasic" name="Basic counters"
    chipset="gen7"
    hw_config_guid="ef03356b-54a1-4ac7-a931-7ad9340f4740">
    <counter symbol_name="GpuTime" name="GPU time"
      description="Time between the reports."
      data_type="uint64" units="ns" semantic_type="duration"
      equation="GPU_TIME 0 READ $GpuTimestampFrequency UDIV 1000000000 UMUL
        GPU_TIME 0 READ GPU_TIME 0 READ $GpuTimestampFrequency UDIV $GpuTimestampFrequency UMUL USUB
        1000000000 UMUL $GpuTimestampFrequency UDIV UADD"/>
    <counter symbol_name="GpuBusyCycles" name="Busy cycles"
      description="Ticks in which the GPU had work."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="A 41 READ"/>
    <counter symbol_name="EuActiveCycles" name="EU active cycles"
      description="Ticks in which an EU executed, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="A 0 READ"/>
    <counter symbol_name="EuStallCycles" name="EU stall cycles"
      description="Ticks in which an EU had threads but stood still, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="A 1 READ"/>
    <counter symbol_name="VsThreads" name="VS threads"
      description="Threads started for vertex shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 5 READ"/>
    <counter symbol_name="HsThreads" name="HS threads"
      description="Threads started for hull shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 10 READ"/>
    <counter symbol_name="DsThreads" name="DS threads"
      description="Threads started for domain shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 15 READ"/>
    <counter symbol_name="GsThreads" name="GS threads"
      description="Threads started for geometry shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 25 READ"/>
    <counter symbol_name="PsThreads" name="PS threads"
      description="Threads started for pixel shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 30 READ"/>
    <counter symbol_name="CsThreads" name="CS threads"
      description="Threads started for compute shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 20 READ"/>
    <counter symbol_name="SamplesKilledInPs" name="Samples killed"
      description="Samples that pixel shaders discarded."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 36 READ"/>
    <counter symbol_name="SamplesWritten" name="Samples written"
      description="Samples written to render targets."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 40 READ"/>
  </set>

  <!-- Reports have no clock field, so B7 is made to count every tick. -->
  <set symbol_name="GctBasic" name="Basic counters"
    chipset="gen7.5"
    hw_config_guid="85be4ba4-0d66-4bdc-8364-ee07c6ef6523">
    <counter symbol_name="GpuTime" name="GPU time"
      description="Time between the reports."
      data_type="uint64" units="ns" semantic_type="duration"
      equation="GPU_TIME 0 READ $GpuTimestampFrequency UDIV 1000000000 UMUL
        GPU_TIME 0 READ GPU_TIME 0 READ $GpuTimestampFrequency UDIV $GpuTimestampFrequency UMUL USUB
        1000000000 UMUL $GpuTimestampFrequency UDIV UADD"/>
    <counter symbol_name="GpuCoreClocks" name="GPU clocks"
      description="Ticks of the GPU clock."
      data_type="uint64" units="cycles" semantic_type="event"
      equation="B 7 READ"/>
    <counter symbol_name="AvgGpuCoreFrequency" name="Average frequency"
      description="Ticks of the GPU clock per second."
      data_type="float" units="hz" semantic_type="event" max_equation="$GpuMaxFrequency"
      equation="$GpuCoreClocks GPU_TIME 0 READ FDIV $GpuTimestampFrequency FMUL"/>
    <counter symbol_name="GpuBusyCycles" name="Busy cycles"
      description="Ticks in which the GPU had work."
      data_type="uint64" units="cycles" semantic_type="event" max_equation="$GpuCoreClocks"
      equation="A 41 READ"/>
    <counter symbol_name="GpuBusy" name="Busy"
      description="Share of the ticks in which the GPU had work."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$GpuBusyCycles $GpuCoreClocks FDIV 100 FMUL"/>
    <counter symbol_name="EuActiveCycles" name="EU active cycles"
      description="Ticks in which an EU executed, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      max_equation="$GpuCoreClocks $EuCoresTotalCount UMUL"
      equation="A 0 READ"/>
    <counter symbol_name="EuActive" name="EU active"
      description="Share of the ticks in which the average EU executed."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$EuActiveCycles $GpuCoreClocks $EuCoresTotalCount UMUL FDIV 100 FMUL"/>
    <counter symbol_name="EuStallCycles" name="EU stall cycles"
      description="Ticks in which an EU had threads but stood still, summed over the EUs."
      data_type="uint64" units="cycles" semantic_type="event"
      max_equation="$GpuCoreClocks $EuCoresTotalCount UMUL"
      equation="A 1 READ"/>
    <counter symbol_name="EuStall" name="EU stall"
      description="Share of the ticks in which the average EU had threads but stood still."
      data_type="float" units="percent" semantic_type="duration" max_equation="100"
      equation="$EuStallCycles $GpuCoreClocks $EuCoresTotalCount UMUL FDIV 100 FMUL"/>
    <counter symbol_name="VsThreads" name="VS threads"
      description="Threads started for vertex shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 5 READ"/>
    <counter symbol_name="HsThreads" name="HS threads"
      description="Threads started for hull shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 10 READ"/>
    <counter symbol_name="DsThreads" name="DS threads"
      description="Threads started for domain shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 15 READ"/>
    <counter symbol_name="GsThreads" name="GS threads"
      description="Threads started for geometry shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 25 READ"/>
    <counter symbol_name="PsThreads" name="PS threads"
      description="Threads started for pixel shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 30 READ"/>
    <counter symbol_name="CsThreads" name="CS threads"
      description="Threads started for compute shaders."
      data_type="uint64" units="threads" semantic_type="event"
      equation="A 20 READ"/>
    <counter symbol_name="SamplesKilledInPs" name="Samples killed"
      description="Samples that pixel shaders discarded."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 36 READ"/>
    <counter symbol_name="SamplesWritten" name="Samples written"
      description="Samples written to render targets."
      data_type="uint64" units="pixels" semantic_type="event"
      equation="A 40 READ"/>
    <register_config type="NOA">
      <register type="NOA" address="0x9840" value="0x00000080"/> <!-- GDT_CHICKEN_BITS: NOA on -->
    </register_config>
    <register_config type="OA">
      <register type="OA" address="0x2710" value="0x00000000"/>
      <register type="OA" address="0x2714" value="0x00800000"/> <!-- B0 to B3: unused -->
      <register type="OA" address="0x2720" value="0x00000000"/>
      <register type="OA" address="0x2724" value="0x80800000"/> <!-- B4 to B7: B7 only -->
      <register type="OA" address="0x2740" value="0x00000000"/> <!-- No report trigger -->
      <register type="OA" address="0x27a8" value="0x00000003"/> <!-- B7 = always -->
      <register type="OA" address="0x27ac" value="0x0000ffff"/>
    </register_config>
  </set>
</metrics>
