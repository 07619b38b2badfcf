#include "intel/pipeline.h"

const size_t intel_render_state_size = 0;

/* No pipeline is modelled yet: packets are passed over. */
void intel_render_execute(const struct intel_packet *packet)
{
	(void)packet;
}
