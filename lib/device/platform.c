/* The table of Intel GPUs, by PCI id. */
#include "device/generations.h"

#define IDS(...) ((const uint16_t[]){ __VA_ARGS__, 0 })

/* Name, title, chipset, generation, GT, threads per EU, EUs, discrete, ids. */
static const struct gct_platform platforms[] = {
	{ "ilk", "Ironlake", "ILK", &gct_gen5, 0, 6, 12, false, IDS(0x0042, 0x0046) },
	{ "snb", "Sandybridge GT1", "SNB", &gct_gen6, 1, 4, 6, false, IDS(0x0102, 0x0106, 0x010a) },
	{ "snb", "Sandybridge GT2", "SNB", &gct_gen6, 2, 5, 12, false,
	  IDS(0x0112, 0x0116, 0x0122, 0x0126) },
	{ "ivb", "Ivybridge GT1", "IVB", &gct_gen7, 1, 6, 6, false, IDS(0x0152, 0x0156, 0x015a) },
	{ "ivb", "Ivybridge GT2", "IVB", &gct_gen7, 2, 8, 16, false, IDS(0x0162, 0x0166, 0x016a) },
	{ "byt", "Bay Trail", "BYT", &gct_gen7, 0, 8, 4, false,
	  IDS(0x0f30, 0x0f31, 0x0f32, 0x0f33) },
	{ "hsw", "Haswell GT1", "HSW", &gct_gen75, 1, 7, 10, false,
	  IDS(0x0402, 0x0406, 0x040a, 0x040b, 0x040e, 0x0a02, 0x0a06, 0x0a0a, 0x0a0b, 0x0a0e,
	      0x0c02, 0x0c06, 0x0c0a, 0x0c0b, 0x0c0e, 0x0d02, 0x0d06, 0x0d0a, 0x0d0b, 0x0d0e) },
	{ "hsw", "Haswell GT2", "HSW", &gct_gen75, 2, 7, 20, false,
	  IDS(0x0412, 0x0416, 0x041a, 0x041b, 0x041e, 0x0a12, 0x0a16, 0x0a1a, 0x0a1b, 0x0a1e,
	      0x0c12, 0x0c16, 0x0c1a, 0x0c1b, 0x0c1e, 0x0d12, 0x0d16, 0x0d1a, 0x0d1b, 0x0d1e) },
	{ "hsw", "Haswell GT3", "HSW", &gct_gen75, 3, 7, 40, false,
	  IDS(0x0422, 0x0426, 0x042a, 0x042b, 0x042e, 0x0a22, 0x0a26, 0x0a2a, 0x0a2b, 0x0a2e,
	      0x0c22, 0x0c26, 0x0c2a, 0x0c2b, 0x0c2e, 0x0d22, 0x0d26, 0x0d2a, 0x0d2b, 0x0d2e) },
	{ "bdw", "Broadwell GT1", "BDW", &gct_gen8, 1, 7, 0, false,
	  IDS(0x1602, 0x1606, 0x160a, 0x160b, 0x160d, 0x160e) },
	{ "bdw", "Broadwell GT2", "BDW", &gct_gen8, 2, 7, 0, false,
	  IDS(0x1612, 0x1616, 0x161a, 0x161b, 0x161d, 0x161e) },
	{ "bdw", "Broadwell GT3", "BDW", &gct_gen8, 3, 7, 0, false,
	  IDS(0x1622, 0x1626, 0x162a, 0x162b, 0x162d, 0x162e, 0x1632, 0x1636, 0x163a, 0x163b,
	      0x163d, 0x163e) },
	{ "chv", "Cherryview", "CHV", &gct_gen8, 0, 7, 0, false,
	  IDS(0x22b0, 0x22b1, 0x22b2, 0x22b3) },
	{ "skl", "Skylake GT1", "SKLGT1", &gct_gen9, 1, 7, 0, false,
	  IDS(0x1902, 0x1906, 0x190a, 0x190b, 0x190e, 0x1913, 0x1915, 0x1917) },
	{ "skl", "Skylake GT2", "SKLGT2", &gct_gen9, 2, 7, 0, false,
	  IDS(0x1912, 0x1916, 0x191a, 0x191b, 0x191d, 0x191e, 0x1921) },
	{ "skl", "Skylake GT3", "SKLGT3", &gct_gen9, 3, 7, 0, false,
	  IDS(0x1923, 0x1926, 0x1927, 0x192a, 0x192b, 0x192d) },
	{ "skl", "Skylake GT4", "SKLGT4", &gct_gen9, 4, 7, 0, false,
	  IDS(0x1932, 0x193a, 0x193b, 0x193d) },
	{ "bxt", "Broxton", "BXT", &gct_gen9, 0, 6, 0, false,
	  IDS(0x0a84, 0x1a84, 0x1a85, 0x5a84, 0x5a85) },
	{ "glk", "Gemini Lake", "GLK", &gct_gen9, 0, 6, 0, false, IDS(0x3184, 0x3185) },
	{ "kbl", "Kaby Lake GT1", "KBLGT1", &gct_gen9, 1, 7, 0, false,
	  IDS(0x5902, 0x5906, 0x5908, 0x590a, 0x590b, 0x590e, 0x5913, 0x5915) },
	{ "kbl", "Kaby Lake GT2", "KBLGT2", &gct_gen9, 2, 7, 0, false,
	  IDS(0x5912, 0x5916, 0x5917, 0x591a, 0x591b, 0x591c, 0x591d, 0x591e, 0x5921, 0x87c0) },
	{ "kbl", "Kaby Lake GT3", "KBLGT3", &gct_gen9, 3, 7, 0, false,
	  IDS(0x5923, 0x5926, 0x5927) },
	{ "kbl", "Kaby Lake GT4", "KBLGT4", &gct_gen9, 4, 7, 0, false, IDS(0x593b) },
	{ "cfl", "Coffee Lake GT1", "CFLGT1", &gct_gen9, 1, 7, 0, false,
	  IDS(0x3e90, 0x3e93, 0x3e99, 0x3e9c, 0x3ea1, 0x3ea4) },
	{ "cfl", "Coffee Lake GT2", "CFLGT2", &gct_gen9, 2, 7, 0, false,
	  IDS(0x3e91, 0x3e92, 0x3e94, 0x3e96, 0x3e98, 0x3e9a, 0x3e9b, 0x3ea0, 0x3ea3, 0x3ea9,
	      0x87ca) },
	{ "cfl", "Coffee Lake GT3", "CFLGT3", &gct_gen9, 3, 7, 0, false,
	  IDS(0x3ea2, 0x3ea5, 0x3ea6, 0x3ea7, 0x3ea8) },
	{ "cml", "Comet Lake GT1", "CFLGT1", &gct_gen9, 1, 7, 0, false,
	  IDS(0x9b21, 0x9ba2, 0x9ba4, 0x9ba5, 0x9ba8, 0x9baa, 0x9bac) },
	{ "cml", "Comet Lake GT2", "CFLGT2", &gct_gen9, 2, 7, 0, false,
	  IDS(0x9b41, 0x9bc2, 0x9bc4, 0x9bc5, 0x9bc6, 0x9bc8, 0x9bca, 0x9bcc, 0x9be6, 0x9bf6) },
	{ "cnl", "Cannon Lake", "CNL", &gct_gen10, 0, 7, 0, false,
	  IDS(0x5a40, 0x5a41, 0x5a42, 0x5a44, 0x5a49, 0x5a4a, 0x5a4c, 0x5a50, 0x5a51, 0x5a52,
	      0x5a54, 0x5a59, 0x5a5a, 0x5a5c) },
	{ "icl", "Ice Lake", "ICL", &gct_gen11, 0, 7, 0, false,
	  IDS(0x8a50, 0x8a51, 0x8a52, 0x8a53, 0x8a54, 0x8a56, 0x8a57, 0x8a58, 0x8a59, 0x8a5a,
	      0x8a5b, 0x8a5c, 0x8a5d, 0x8a70, 0x8a71) },
	{ "ehl", "Elkhart Lake", "EHL", &gct_gen11, 0, 7, 0, false,
	  IDS(0x4541, 0x4551, 0x4555, 0x4557, 0x4570, 0x4571) },
	{ "jsl", "Jasper Lake", "EHL", &gct_gen11, 0, 7, 0, false,
	  IDS(0x4e51, 0x4e55, 0x4e57, 0x4e61, 0x4e71) },
	{ "tgl", "Tiger Lake GT1", "TGLGT1", &gct_gen12, 1, 7, 0, false,
	  IDS(0x9a60, 0x9a68, 0x9a70) },
	{ "tgl", "Tiger Lake GT2", "TGLGT2", &gct_gen12, 2, 7, 0, false,
	  IDS(0x9a40, 0x9a49, 0x9a59, 0x9a78, 0x9ac0, 0x9ac9, 0x9ad9, 0x9af8) },
	{ "rkl", "Rocket Lake", "RKL", &gct_gen12, 0, 7, 0, false,
	  IDS(0x4c80, 0x4c8a, 0x4c8b, 0x4c8c, 0x4c90, 0x4c9a) },
	{ "dg1", "DG1", "DG1", &gct_gen12, 0, 7, 0, true,
	  IDS(0x4905, 0x4906, 0x4907, 0x4908, 0x4909) },
	{ "adl", "Alder Lake", "ADL", &gct_gen12, 0, 7, 0, false,
	  IDS(0x4626, 0x4628, 0x462a, 0x4680, 0x4682, 0x4688, 0x468a, 0x468b, 0x4690, 0x4692,
	      0x4693, 0x46a0, 0x46a1, 0x46a2, 0x46a3, 0x46a6, 0x46a8, 0x46aa, 0x46b0, 0x46b1,
	      0x46b2, 0x46b3, 0x46c0, 0x46c1, 0x46c2, 0x46c3, 0x46d0, 0x46d1, 0x46d2, 0x46d3,
	      0x46d4) },
	{ "rpl", "Raptor Lake", "ADL", &gct_gen12, 0, 7, 0, false,
	  IDS(0xa720, 0xa721, 0xa780, 0xa781, 0xa782, 0xa783, 0xa788, 0xa789, 0xa78a, 0xa78b,
	      0xa7a0, 0xa7a1, 0xa7a8, 0xa7a9, 0xa7aa, 0xa7ab, 0xa7ac, 0xa7ad) },
	{ "dg2", "DG2 G11", "ACMGT1", &gct_xe_hpg, 1, 8, 0, true,
	  IDS(0x5693, 0x5694, 0x5695, 0x56a5, 0x56a6, 0x56b0, 0x56b1, 0x56ba, 0x56bb, 0x56bc,
	      0x56bd, 0x56c1) },
	{ "dg2", "DG2 G12", "ACMGT2", &gct_xe_hpg, 2, 8, 0, true,
	  IDS(0x5696, 0x5697, 0x56a3, 0x56a4, 0x56b2, 0x56b3) },
	{ "dg2", "DG2 G10", "ACMGT3", &gct_xe_hpg, 3, 8, 0, true,
	  IDS(0x5690, 0x5691, 0x5692, 0x56a0, 0x56a1, 0x56a2, 0x56be, 0x56bf, 0x56c0, 0x56c2) },
	{ "pvc", "Ponte Vecchio", "PVC", &gct_xe_hpc, 0, 8, 0, true,
	  IDS(0x0b69, 0x0b6e, 0x0bd4, 0x0bd5, 0x0bd6, 0x0bd7, 0x0bd8, 0x0bd9, 0x0bda, 0x0bdb,
	      0x0be0, 0x0be1, 0x0be5) },
	{ "mtl", "Meteor Lake GT2", "MTLGT2", &gct_xe_lpg, 2, 8, 0, false,
	  IDS(0x7d40, 0x7d45, 0x7d60) },
	{ "mtl", "Meteor Lake GT3", "MTLGT3", &gct_xe_lpg, 3, 8, 0, false, IDS(0x7d55, 0x7dd5) },
	{ "arl", "Arrow Lake GT2", "MTLGT2", &gct_xe_lpg, 2, 8, 0, false,
	  IDS(0x7d41, 0x7d67, 0xb640) },
	{ "arl", "Arrow Lake GT3", "MTLGT3", &gct_xe_lpg, 3, 8, 0, false, IDS(0x7d51, 0x7dd1) },
	{ "lnl", "Lunar Lake", "LNL", &gct_xe2, 0, 8, 0, false, IDS(0x6420, 0x64a0, 0x64b0) },
	{ "bmg", "Battlemage", "BMG", &gct_xe2, 0, 8, 0, true,
	  IDS(0xe202, 0xe20b, 0xe20c, 0xe20d, 0xe210, 0xe211, 0xe212, 0xe215, 0xe216) },
	{ "ptl", "Panther Lake", "PTL", &gct_xe3, 0, 10, 0, false,
	  IDS(0xb080, 0xb081, 0xb082, 0xb083, 0xb084, 0xb085, 0xb086, 0xb087, 0xb08f, 0xb090,
	      0xb0a0, 0xb0b0) },
};

const struct gct_platform *gct_platforms(size_t *count)
{
	*count = G_N_ELEMENTS(platforms);
	return platforms;
}

const struct gct_platform *gct_platform_by_pci_id(uint32_t pci_id)
{
	for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++)
		for (const uint16_t *id = platforms[i].pci_ids; *id; id++)
			if (*id == pci_id)
				return &platforms[i];
	return NULL;
}

const struct gct_platform *gct_platform_by_name(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++)
		if (!g_ascii_strcasecmp(platforms[i].name, name))
			return &platforms[i];
	return NULL;
}

const struct gct_platform *gct_platform_by_chipset(const char *chipset)
{
	for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++)
		if (!g_ascii_strcasecmp(platforms[i].chipset, chipset))
			return &platforms[i];
	return NULL;
}
