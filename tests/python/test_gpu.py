"""CuPy and PyTorch arrays stay on the GPU, and on the caller's stream."""

import numpy as np
import plain
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from test_gemm import whole

import thalweg
from thalweg.landscape import Model

pytestmark = pytest.mark.skipif(not thalweg.backend().cuda, reason="thalweg was built without CUDA")

SHAPE = (300, 700)
HEIGHTS = np.where(plain.holes(SHAPE), -1, plain.terrain(shape=SHAPE))
POINTS = [(12, 20), (30, 40)]


class CuPy:
    def __init__(self):
        self.xp = pytest.importorskip("cupy")
        self.up = self.xp.asarray
        self.stall = self.xp.RawKernel(
            'extern "C" __global__ void stall() { for (auto t = clock64(); clock64() - t < 1000000000;); }', "stall"
        )

    def down(self, array):
        assert isinstance(array, self.xp.ndarray)
        return array.get()

    def on_own_stream(self):
        return self.xp.cuda.Stream(non_blocking=True)

    def keep_busy(self):
        self.stall((1,), (1,), ())

    def is_busy(self):
        return not self.xp.cuda.get_current_stream().done


class Torch:
    def __init__(self):
        self.xp = pytest.importorskip("torch")

    def up(self, array):
        return self.xp.from_numpy(array).cuda()

    def down(self, array):
        assert array.is_cuda
        return array.cpu().numpy()

    def on_own_stream(self):
        return self.xp.cuda.stream(self.xp.cuda.Stream())

    def keep_busy(self):
        self.xp.cuda._sleep(1000000000)

    def is_busy(self):
        return not self.xp.cuda.current_stream().query()


@pytest.fixture(params=[CuPy, Torch])
def gpu(request):
    return request.param()


@pytest.mark.parametrize("dtype", ["f8", "i2", "i8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_every_result_is_the_hosts(gpu, dtype, order):
    heights = HEIGHTS.astype(dtype, order)
    options = {"nodata": -1, "row_cell_sizes": thalweg.geographic_cell_sizes(300, 60, 0.001)}
    wanted = plain.everything(heights, POINTS, **options)
    plain.assert_same(plain.everything(gpu.up(heights), POINTS, **options), wanted, gpu.down)


def test_other_types_are_converted_on_the_gpu(gpu):
    filled = gpu.down(thalweg.fill(gpu.up(HEIGHTS.astype("f2")), nodata=-1))
    assert_array_equal(filled, thalweg.fill(HEIGHTS, nodata=-1))
    directions = thalweg.route(filled, nodata=-1)
    out = gpu.up(np.zeros(SHAPE, "f4"))
    thalweg.accumulate(gpu.up(directions.astype("i8")), gpu.up(HEIGHTS > 50), out=out)
    assert_array_equal(gpu.down(out), thalweg.accumulate(directions, HEIGHTS > 50))


def test_reversed_and_labelled_cupy_arrays_work():
    gpu = CuPy()
    coords = {"y": 20.0 * np.arange(300), "x": -30.0 * np.arange(700)}
    grid = xr.DataArray(HEIGHTS, coords, ("y", "x"), attrs={"_FillValue": -1})
    results = plain.everything(grid.copy(data=gpu.up(HEIGHTS)), POINTS)
    plain.assert_same(results, plain.everything(grid, POINTS), lambda values: gpu.down(values.data))
    a = whole(300, 300)
    assert_array_equal(gpu.down(thalweg.gemm(gpu.up(a)[::-1], gpu.up(a)[:, ::-1])), a[::-1] @ a[:, ::-1])


def test_a_call_joins_the_callers_stream_without_waiting(gpu):
    given, heights = gpu.up(HEIGHTS), gpu.up(HEIGHTS * 0)
    with gpu.on_own_stream():
        heights[...] = heights * 0
        directions = thalweg.receivers(heights)  # once, so that all is loaded
        gpu.keep_busy()
        heights[...] = given
        thalweg.receivers(heights, out=directions)
        assert gpu.is_busy()
        assert_array_equal(gpu.down(directions), thalweg.receivers(HEIGHTS))


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16", "i4", "f2", "i1"])
def test_products_are_numpys(gpu, dtype):
    a, b = whole(3, 200, 130, dtype=dtype), whole(130, 150, dtype=dtype)
    assert_array_equal(gpu.down(thalweg.gemm(gpu.up(a), gpu.up(b), alpha=2)), 2 * a.astype(complex) @ b)


def test_narrow_factors_are_not_widened_and_floats_can_be_split(gpu):
    a = whole(1500, 1500, dtype="f4")
    workspace = thalweg.Workspace()
    assert_array_equal(gpu.down(thalweg.gemm(gpu.up(a), gpu.up(a), split_floats=True, workspace=workspace)), a @ a)
    assert workspace.bytes >= 12 * a.size  # the pieces
    torch = pytest.importorskip("torch")
    halves = torch.asarray(a[:256, :256], device="cuda").bfloat16()
    assert_array_equal(thalweg.gemm(halves, halves).cpu(), a[:256, :256] @ a[:256, :256])
    out = torch.zeros_like(halves)
    thalweg.gemm(halves, halves, out=out)
    assert torch.equal(out, thalweg.gemm(halves, halves).bfloat16())


def test_a_model_lives_on_the_gpu(gpu):
    uplift = HEIGHTS / 1e4
    on_host = Model.random(*SHAPE, uplift=uplift, depressions="route_through")
    with gpu.on_own_stream():
        model = Model.random(*SHAPE, like=gpu.up(uplift), uplift=gpu.up(uplift), depressions="route_through")
        for each in (model, on_host):
            each.heights[5, 5] = 9
            each.step()
        assert_allclose(gpu.down(model.heights), on_host.heights, rtol=1e-9)
        assert_array_equal(gpu.down(model.accumulation), on_host.accumulation)


def test_an_experiment_runs_on_the_gpu_and_goes_on_from_a_file(gpu, tmp_path):
    model = Model.random(*SHAPE, like=gpu.up(HEIGHTS), n=1, deposition=1)
    on_host = Model.random(*SHAPE, n=1, deposition=1)
    found, expected = (each.experiment(1, frames=1).frames[0] for each in (model, on_host))
    assert_allclose(found.heights, expected.heights, atol=1e-9)
    model.save(tmp_path / "model.npz")
    loaded = Model.load(tmp_path / "model.npz", like=gpu.up(HEIGHTS))
    assert_array_equal(gpu.down(loaded.sediment_thickness), found.sediment_thickness)


def test_nothing_is_moved_between_devices(gpu):
    directions = thalweg.receivers(HEIGHTS)
    with pytest.raises(TypeError, match="weights is not on GPU"):
        thalweg.accumulate(gpu.up(directions), HEIGHTS)
    with pytest.raises(TypeError, match="weights is on a GPU"):
        thalweg.accumulate(directions, gpu.up(HEIGHTS))
    with pytest.raises(thalweg.LoopError):
        thalweg.accumulate(gpu.up(np.array([[4, 0]])))
