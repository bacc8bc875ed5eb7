"""Tests `rundiff replay` and `rundiff check --replay` on transformer.py.

usage: replay_test.py [TEST]..., with RUNDIFF_TEST_PROGRAM naming the program.
RUNDIFF_TEST_HEALTHY_PAIRS=40 replays that many further healthy pairs.
"""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

DIRECTORY = Path(__file__).resolve().parent
SCRIPT = DIRECTORY / "transformer.py"
OTHER_KERNELS = "eager fused"


def list_faults(report):
    findings = [finding for step in report["replay"]["steps"] for finding in step["findings"]]
    return [finding for finding in findings if finding["kind"] in ("less_precise", "other_function")]


def find_line(text):
    """Returns the location of the only line of the script that contains `text`."""
    (number,) = [number for number, line in enumerate(SCRIPT.read_text().splitlines(), 1) if text in line]
    return f"transformer.py:{number}"


class ReplayTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.directory = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.program = [os.environ["RUNDIFF_TEST_PROGRAM"], "--workspace", cls.directory / "workspace"]
        os.environ.update(OMP_NUM_THREADS="1", GLOO_SOCKET_IFNAME="lo", XDG_STATE_HOME=str(cls.directory / "state"))
        command = [sys.executable, DIRECTORY / "fork_server.py", cls.directory / "socket", "torch.distributed.fsdp"]
        server = cls.enterClassContext(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert server.stdout.readline() == b"ready\n"
        cls.run_names = set()

    def run_rundiff(self, *arguments):
        return subprocess.run(
            [*self.program, *arguments], capture_output=True, text=True, cwd=self.directory, check=False
        )

    def make_command(self, options):
        launcher = ["-IS", DIRECTORY / "fork_client.py", self.directory / "socket"]
        if "fsdp" in options:
            launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
        return [sys.executable, *launcher, SCRIPT, *options.split()]

    def record_run(self, options):
        name = "run " + options
        if name not in self.run_names:
            process = self.run_rundiff("record", "--name", name, "--", *self.make_command(options))
            self.assertEqual(process.returncode, 0, process.stderr)
            self.run_names.add(name)
        return name

    def replay_pair(self, options_a, options_b, *arguments):
        process = self.run_rundiff(
            "replay", "--json", self.record_run(options_a), self.record_run(options_b), *arguments
        )
        self.assertIn(process.returncode, (0, 1, 3), process.stderr)
        report = json.loads(process.stdout)
        self.assertEqual([step["omissions"] for step in report["replay"]["steps"] if step["omissions"]], [])
        self.assertEqual(process.returncode, {"diverged": 1, "undecided": 3}.get(report["verdict"], 0))
        self.assertEqual(list((self.directory / "workspace/private/replays").iterdir()), [])
        return report

    def assert_faults(self, report, expected):
        faults = [(fault["phase"], fault["module"], fault["kind"]) for fault in list_faults(report)]
        self.assertEqual(faults, expected, [fault["summary"] for fault in list_faults(report)])

    def assert_cleared(self, report, verdict="rounding"):
        self.assert_faults(report, [])
        self.assertEqual((report["verdict"], report["basis"]), (verdict, "replay"), report["summary"])

    def run_reproducer(self, directory):
        return subprocess.run([sys.executable, directory / "reproduce.py"], capture_output=True, text=True, check=False)

    def test_three_faults_behind_other_kernels_are_found_with_their_lines(self):
        options = f"{OTHER_KERNELS} accumulate=2 fault_gradient fault_activation fault_scale"
        report = self.replay_pair("base", options, "--report", "report.html", "--reproducer", "activation")
        self.assert_faults(
            report,
            [
                ("forward", "blocks.1.mlp.2", "other_function"),
                ("forward", "blocks.2.attention", "other_function"),
                ("backward", "blocks.0.mlp.2", "other_function"),
            ],
        )
        activation, scale, gradient = list_faults(report)
        self.assertEqual(activation["operator_b"]["location"], find_line("self.slope * x"))
        self.assertEqual(activation["operator_a"]["location"], find_line("F.silu(x)"))
        self.assertEqual(scale["operator_a"]["location"], find_line("F.scaled_dot_product_attention"))
        self.assertEqual(scale["operator_b"]["location"], find_line("scores = q @"))
        self.assertEqual(gradient["operator_b"]["location"], find_line("gradient * 1.01"))
        self.assertAlmostEqual(gradient["factor"], 1.01, 4)
        self.assertEqual((report["basis"], report["first_divergence"]["module"]), ("replay", "blocks.1.mlp.2"))
        self.assertIn("<svg", (self.directory / "report.html").read_text())

        for names in ("run base", "run " + options), ("run " + options, "run base"):
            stored_report = json.loads(self.run_rundiff("compare", "--json", *names).stdout)
            self.assertEqual((len(list_faults(stored_report)), stored_report["suggested_replay"]), (3, None))

        reproducer = self.directory / "activation/reproduce.py"
        self.assertIn("relative error", (process := self.run_reproducer(reproducer.parent)).stdout, process.stderr)
        self.assertEqual(process.returncode, 1)
        self.assertNotIn("unrelated-credential", reproducer.read_text())
        reproducer.write_text(reproducer.read_text().replace("'slope': 1.02", "'slope': None"))
        self.assertEqual(self.run_reproducer(reproducer.parent).returncode, 0)

    def test_healthy_pairs_are_cleared(self):
        for options_a, options_b in [
            ("base", f"{OTHER_KERNELS} accumulate=3 checkpoint inplace inlined"),
            ("precision=bf16", f"precision=bf16 {OTHER_KERNELS} checkpoint=reentrant"),
            ("precision=fp32 accumulate=2", f"precision=fp32 {OTHER_KERNELS}"),
            ("precision=fp32 inference", f"precision=fp32 inference {OTHER_KERNELS}"),
        ]:
            with self.subTest(options_b):
                report = self.replay_pair(options_a, options_b)
                self.assert_cleared(report)
                self.assertEqual([step["step"] for step in report["replay"]["steps"]], [0, 2])

    def test_further_healthy_pairs_are_cleared(self):
        variants = [
            "eager",
            "fused",
            f"{OTHER_KERNELS} accumulate=2",
            "eager checkpoint",
            "fused accumulate=3 inplace inlined",
        ]
        pairs = itertools.product(range(1, 100), ["autocast", "bf16"], variants)
        pair_count = int(os.environ.get("RUNDIFF_TEST_HEALTHY_PAIRS", 0))
        if not pair_count:
            self.skipTest("RUNDIFF_TEST_HEALTHY_PAIRS is not set")
        for seed, precision, variant in itertools.islice(pairs, pair_count):
            with self.subTest(options := f"seed={seed} precision={precision} steps=6", variant=variant):
                self.assert_faults(self.replay_pair(options, f"{options} {variant}", "--step", str(seed + 1)), [])

    def test_dropout_masks_are_no_fault_but_its_probability_is(self):
        self.assert_faults(self.replay_pair("dropout=0.1", "dropout=0.1 eager", "--step", "1"), [])
        report = self.replay_pair("dropout=0.1", "dropout=0.2 eager", "--step", "0")
        self.assert_faults(report, [("forward", "blocks.0.attention", "other_function")])
        self.assertEqual(list_faults(report)[0]["tensor"]["role"], "dropout_probability")

    def test_overwritten_residual_is_a_fault_of_the_caller(self):
        report = self.replay_pair("precision=fp32", "precision=fp32 fault_inplace")
        self.assert_faults(report, [("forward", "gate", "other_function")])
        self.assertEqual(report["causes"][0]["id"], "inplace_overwrite")

    def test_work_that_moves_into_a_submodule_is_harmless(self):
        report = self.replay_pair("precision=fp32", "precision=fp32 moved_scale", "--step", "0")
        self.assert_faults(report, [])
        self.assertIn("harmless", [finding["kind"] for finding in report["replay"]["steps"][0]["findings"]])

    def test_less_precise_side_is_named_with_its_late_positions(self):
        report = self.replay_pair("fault_positions", "base")
        self.assert_faults(report, [("forward", "positions", "less_precise")])
        (fault,) = list_faults(report)
        self.assertEqual((fault["less_precise"], fault["operator_a"]["location"]), ("a", find_line("angles = ")))
        (errors,) = [axis["errors"] for axis in fault["axes"] if axis["kind"] == "position"]
        self.assertGreater(sum(errors[-16:]), 2 * sum(errors[:16]))

    def test_single_run_check_names_the_module_that_loses_precision(self):
        process = self.run_rundiff("check", "--replay", "--json", "--step=0", self.record_run("fault_positions"))
        causes = [(cause["id"], cause["place"]["module"]) for cause in json.loads(process.stdout)["causes"]]
        self.assertEqual((process.returncode, causes), (1, [("precision_loss", "positions")]))
        process = self.run_rundiff("check", "--replay", "--step=0", self.record_run("precision=bf16"))
        self.assertEqual(process.returncode, 0, process.stdout + process.stderr)

    def test_small_disk_budget_descends_to_the_faulty_head(self):
        report = self.replay_pair("precision=fp32", "precision=fp32 fault_head", "--disk-budget", "0.004")
        self.assert_faults(report, [("forward", "blocks.1.attention", "other_function")])
        self.assertLess(report["replay"]["steps"][0]["module_count"], 40)
        (errors,) = [axis["errors"] for axis in list_faults(report)[0]["axes"] if axis["kind"] == "channel"]
        self.assertEqual([index for index, error in enumerate(errors) if error > 1e-5], list(range(16, 24)))
        process = self.run_rundiff(
            "replay", "run precision=fp32", "run precision=fp32 fault_head", "--disk-budget=1e-5"
        )
        self.assertEqual(process.returncode, 2)
        self.assertIn("--disk-budget", process.stderr)

    def test_clipping_and_optimizer_faults_blame_no_module(self):
        report = self.replay_pair("precision=fp32", "precision=fp32 fault_clipping fault_beta", "--step", "1")
        self.assert_faults(report, [("gradient", None, "other_function"), ("update", None, "other_function")])
        self.assertAlmostEqual(list_faults(report)[0]["factor"], 0.25 / 0.3, 4)

    def test_side_that_refuses_fp32_is_held_against_the_other(self):
        for options_a, options_b in ("base", "refuse_fp32 fault_positions"), ("refuse_fp32", "fault_positions"):
            with self.subTest(options_a):
                (fault,) = list_faults(self.replay_pair(options_a, options_b))
                self.assertEqual((fault["module"], fault["less_precise"]), ("positions", "b"))

    def test_sharded_run_follows_one_process(self):
        report = self.replay_pair("precision=fp32", "precision=fp32 fsdp fault_beta", "--step", "1")
        self.assert_faults(report, [("update", None, "other_function")])

    def test_selected_module_does_not_clear_the_pair(self):
        report = self.replay_pair("base", "eager fault_scale", "--module", "blocks.0", "--step", "0")
        self.assert_faults(report, [])
        self.assertNotEqual(report["basis"], "replay")
        self.assertIsNotNone(report["suggested_replay"])

    def test_precision_setting_gives_the_fp32_run(self):
        arguments = "--set", "precision=fp32", "--name", "widened"
        self.assertEqual(self.run_rundiff("rerun", self.record_run("precision=bf16"), *arguments).returncode, 0)
        report = json.loads(self.run_rundiff("compare", "--json", self.record_run("precision=fp32"), "widened").stdout)
        self.assertEqual(report["verdict"], "identical")
        self.assertEqual(self.run_rundiff("rerun", "widened", "--set", "precision=bf16").returncode, 2)

    def test_precision_setting_disables_tf32(self):
        for arguments, expected_status in (["--set", "precision=fp32"], 0), (["--set", "tf32=true"], 2):
            process = self.run_rundiff(
                "rerun", self.record_run("base"), *arguments, "--", *self.make_command("refuse_tf32")
            )
            self.assertEqual(process.returncode, expected_status, process.stderr)

    def test_invalid_requests_are_refused(self):
        name = self.record_run("base")
        (self.directory / "log.csv").write_text("step,loss\n0,1\n1,0.5\n")
        self.run_rundiff("record", "--name", "shell", "--", "echo", "step 0 loss 1")
        for arguments, expected in [
            ([name, "log.csv"], "no command"),
            ([name, name, "--step", "9"], "--step 9"),
            ([name, name, "--module", "missing"], '"missing"'),
            ([name, name, "--reproducer", "."], "--reproducer ."),
            (["shell", "shell"], "shell cannot be replayed"),
        ]:
            with self.subTest(expected):
                process = self.run_rundiff("replay", *arguments)
                self.assertEqual(process.returncode, 2)
                self.assertIn(expected, process.stderr)

    def test_copied_run_requires_trust(self):
        name = self.record_run("base")
        shutil.copytree(self.directory / "workspace", self.directory / "copy")
        command = [self.program[0], "--workspace", self.directory / "copy", "replay", name, name]
        process = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)
        self.assertEqual(process.returncode, 2)
        self.assertIn("--trust", process.stderr)

    def test_interrupt_removes_the_saved_tensors(self):
        names = self.record_run("base"), self.record_run("eager")
        replay_directory = self.directory / "workspace/private/replays"
        with subprocess.Popen([*self.program, "replay", *names], stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not (
                replay_directory.exists() and any(replay_directory.glob("*/jobs/replay0"))
            ):
                time.sleep(0.01)
            self.assertEqual(replay_directory.stat().st_mode & 0o777, 0o700)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 2)
        self.assertEqual(list(replay_directory.iterdir()), [])
        self.assertIsNone(json.loads(self.run_rundiff("compare", "--json", *names).stdout)["replay"])


if __name__ == "__main__":
    unittest.main()
