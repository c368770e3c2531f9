"""All that differs between Windows and POSIX in running a child process."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

_CHUNK = 1 << 16


class _Child:
    """A process on three pipes. Raises `OSError` if the command cannot be started.

    Each system adds `send`, `receive`, `close_input`, `ask_for_its_stack` and `kill`. None of them
    blocks on a pipe, and the child and its own children end when we do, by whatever means.
    """

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: Path | None,
        **options: Any,
    ) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, 0, None, pipe, pipe, pipe, env=environment, cwd=folder, **options
        )
        assert self.process.stdin and self.process.stdout and self.process.stderr
        self._stdin: IO[bytes] = self.process.stdin
        self._stdout: IO[bytes] = self.process.stdout
        self._stderr: IO[bytes] = self.process.stderr
        self.output_ended = False


if sys.platform == "win32":
    import ctypes
    import shutil
    from queue import Empty, Full, Queue, SimpleQueue
    from threading import Thread

    _kernel, _native = ctypes.WinDLL("kernel32"), ctypes.WinDLL("ntdll")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p
    _EXTENDED_LIMITS, _KILL_ON_CLOSE, _SUSPENDED = 9, 0x2000, 0x0004
    _SET_QUOTA_TERMINATE_AND_RESUME = 0x0901
    _CHUNKS_WAITING = 16
    _MOST_PIPES_IN_A_WAIT = 61

    def cores() -> int:
        return min(os.cpu_count() or 1, _MOST_PIPES_IN_A_WAIT)

    def command_line(words: Sequence[str]) -> str:
        return subprocess.list2cmdline(words)

    def signal_main_thread(number: int) -> None:
        # Here `os.kill` would end the process, and run no handler.
        signal.raise_signal(number)

    class Child(_Child):
        """Windows cannot poll a pipe, so a thread serves each. A job object holds the processes."""

        def __init__(
            self, command: Sequence[str], environment: Mapping[str, str], folder: Path | None
        ) -> None:
            # Windows looks for a program from our folder, and knows no `.cmd` without being told.
            place, name = os.path.split(command[0])
            beside = shutil.which(name, path=os.path.join(folder or "", place) or os.curdir)
            program = os.path.abspath(beside) if beside else shutil.which(command[0]) or command[0]
            # It waits until it is in the job, or a child that it started at once would be outside.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | _SUSPENDED
            super().__init__([program, *command[1:]], environment, folder, creationflags=flags)
            self._job = _resume_in_a_job(self.process.pid)
            self._unsent: SimpleQueue[bytes] = SimpleQueue()
            self._received: Queue[tuple[IO[bytes], bytes]] = Queue(_CHUNKS_WAITING)
            self._is_killed = False
            Thread(target=self._write, daemon=True).start()
            for stream in (self._stdout, self._stderr):
                Thread(target=self._read, args=[stream], daemon=True).start()

        def send(self, data: bytes) -> None:
            self._unsent.put(data)

        def receive(self, seconds: float) -> tuple[bytes, bytes]:
            """Some standard output and standard error. It waits at most this long for either."""
            chunks = {self._stdout: b"", self._stderr: b""}
            with suppress(Empty):
                # Ctrl-C does not end a wait here, so each is short.
                waiting = [self._received.get(timeout=min(seconds, 0.1))]
                waiting += [self._received.get() for _ in range(self._received.qsize())]
                for stream, chunk in waiting:
                    chunks[stream] += chunk
                    self.output_ended |= stream is self._stdout and not chunk
            return chunks[self._stdout], chunks[self._stderr]

        def close_input(self) -> None:
            self._unsent.put(b"")

        def ask_for_its_stack(self) -> bool:
            return False

        def kill(self) -> None:
            self._is_killed = True
            self.close_input()
            _kernel.TerminateJobObject(self._job, 1)
            _kernel.CloseHandle(self._job)
            self.process.kill()
            self.process.wait()

        def _write(self) -> None:
            with suppress(OSError), self._stdin:
                while data := self._unsent.get():
                    while data:
                        data = data[os.write(self._stdin.fileno(), data) :]

        def _read(self, stream: IO[bytes]) -> None:
            chunk = None
            with stream:
                while chunk != b"" and not self._is_killed:
                    chunk = os.read(stream.fileno(), _CHUNK)
                    while not self._is_killed:
                        with suppress(Full):
                            self._received.put((stream, chunk), timeout=0.1)
                            break

    def _resume_in_a_job(pid: int) -> ctypes.c_void_p:
        """A job whose processes all end when its handle is closed, as it is when we end."""
        job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit times.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = _KILL_ON_CLOSE
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        process = ctypes.c_void_p(_kernel.OpenProcess(_SET_QUOTA_TERMINATE_AND_RESUME, False, pid))
        _kernel.AssignProcessToJobObject(job, process)
        _native.NtResumeProcess(process)
        _kernel.CloseHandle(process)
        return job

else:
    import select
    import shlex

    # Waits for us to end, by whatever means, and then kills the process group that it is given.
    _GUARD = ("/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"')

    def cores() -> int:
        if sys.platform == "linux":
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    def command_line(words: Sequence[str]) -> str:
        """As the system's shell would read it."""
        return shlex.join(words)

    def signal_main_thread(number: int) -> None:
        os.kill(os.getpid(), number)

    class Child(_Child):
        """Its pipes are polled, and it leads a process group of its own."""

        def __init__(
            self, command: Sequence[str], environment: Mapping[str, str], folder: Path | None
        ) -> None:
            super().__init__(command, environment, folder, start_new_session=True)
            self._guard = subprocess.Popen(
                [*_GUARD, str(self.process.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            for stream in (self._stdin, self._stdout, self._stderr):
                os.set_blocking(stream.fileno(), False)
            self._unsent = b""
            self._family: set[int] = set()

        def send(self, data: bytes) -> None:
            """Writes what the pipe will take now. The rest goes while we wait for replies."""
            self._unsent += data
            try:
                if self._unsent:
                    self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                # It has stopped reading. The replies that never come will tell.
                self._unsent = b""

        def receive(self, seconds: float) -> tuple[bytes, bytes]:
            """Some standard output and standard error. It waits at most this long for either."""
            poll = select.poll()
            for stream in (self._stdout, self._stderr):
                if not stream.closed:
                    poll.register(stream, select.POLLIN)
            if self._unsent:
                poll.register(self._stdin, select.POLLOUT)
            ready = dict(poll.poll(min(seconds, 60) * 1000))
            self.send(b"")
            output, errors = _read(self._stdout, ready), _read(self._stderr, ready)
            self.output_ended = self._stdout.closed
            return output, errors

        def close_input(self) -> None:
            # Its children can be traced only while it lives, and this is its cue to exit.
            self._family |= _descendants(self.process.pid)
            self._unsent = b""
            self._stdin.close()

        def ask_for_its_stack(self) -> bool:
            """Our Python host then prints it on standard error."""
            self.process.send_signal(signal.SIGUSR1)
            return True

        def kill(self) -> None:
            self.close_input()
            for pid in (-self.process.pid, *self._family):
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            for process in (self.process, self._guard):
                with process:
                    process.kill()

    def _read(stream: IO[bytes], ready: dict[int, int]) -> bytes:
        if stream.closed or stream.fileno() not in ready:
            return b""
        chunk = os.read(stream.fileno(), _CHUNK)
        if not chunk:
            stream.close()
        return chunk

    def _descendants(pid: int) -> set[int]:
        """Finds even those that left the process group, where the system has Linux's /proc."""
        found: set[int] = set()
        with suppress(OSError):
            for listing in Path(f"/proc/{pid}/task").glob("*/children"):
                for child in map(int, listing.read_text().split()):
                    found |= {child} | _descendants(child)
        return found
