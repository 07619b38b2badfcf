"""What lib/ is compiled with, against the kernel's own i915_drm.h."""

import re
import subprocess

import pytest

STRUCTURES = [
    "drm_i915_perf_open_param",
    "drm_i915_perf_record_header",
    "drm_i915_perf_oa_config",
    "drm_i915_query_perf_config",
    "drm_i915_gem_context_param_sseu",
]


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    def run(flags, header, expressions):
        folder = tmp_path_factory.mktemp("uapi")
        prints = "".join(f'printf("%llu\\n", (unsigned long long)({e}));\n' for e in expressions)
        (folder / "main.c").write_text(
            f'#include <stdio.h>\n#include "{header}"\nint main(void) {{\n{prints}}}\n'
        )
        output_of("cc", *flags, "-o", folder / "main", folder / "main.c")
        return dict(zip(expressions, map(int, output_of(folder / "main").split()), strict=True))

    return run


@pytest.fixture(scope="module")
def kernel_header(root):
    return root / output_of(root / "scripts/fetch-kernel-headers").strip() / "i915_drm.h"


@pytest.fixture(scope="module")
def in_kernel(evaluate, kernel_header):
    # The headers are as in the source tree, so they still have this annotation.
    return lambda expressions: evaluate(["-D__user="], kernel_header, expressions)


@pytest.fixture(scope="module")
def in_lib(evaluate, root):
    flags = output_of("pkg-config", "--cflags", "libdrm").split()
    return lambda expressions: evaluate(flags, root / "lib/stream/i915_uapi.h", expressions)


def test_our_own_definitions_have_the_kernels_numbers(root, in_kernel, in_lib):
    names = re.findall(r"#define GCT_(\w+)", (root / "lib/stream/i915_uapi.h").read_text())
    ours = in_lib([f"GCT_{name}" for name in names])
    assert names
    assert {name: ours[f"GCT_{name}"] for name in names} == in_kernel(names)


def test_parameters_that_libdrm_lacks_have_the_kernels_numbers(root, in_kernel):
    source = (root / "lib/device/i915.c").read_text()
    ours = {name: int(value) for name, value in re.findall(r"#define (I915_\w+) (\d+)", source)}
    assert ours
    assert ours == in_kernel(list(ours))


def test_libdrms_structures_and_requests_are_still_the_kernels(in_kernel, in_lib):
    expressions = [f"sizeof(struct {name})" for name in STRUCTURES]
    expressions += [f"DRM_IOCTL_I915_PERF_{n}" for n in ("OPEN", "ADD_CONFIG", "REMOVE_CONFIG")]
    expressions += [f"I915_PERF_IOCTL_{name}" for name in ("ENABLE", "DISABLE", "CONFIG")]
    assert in_lib(expressions) == in_kernel(expressions)


def test_each_format_has_the_kernels_id(build, kernel_header, in_kernel):
    names = re.findall(r"^\t(I915_OA[RM]?_FORMAT_(?!MAX)\w+)", kernel_header.read_text(), re.M)
    kernels = {
        (re.sub("^I915_(OAM?_FORMAT_)?|_FORMAT", "", name), number)
        for name, number in in_kernel(names).items()
    }
    listed = output_of(build / "tests/unit/stream/i915-formats").splitlines()
    assert {(name, int(number)) for name, number in map(str.split, listed)} == kernels
