let closed = false;

/** Output that cannot be written must not end the process in the middle of a turn. */
export function outliveClosedOutput(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has had enough, such as `head`, is no failure.
    if (!closed && error.code !== 'EPIPE') {
      console.error(`The output cannot be written (${error.message}). Check the file or the disk that it goes to.`);
      process.exitCode = 1;
    }
    closed = true;
  });
}

export function nobodyReads(): boolean {
  return closed;
}

/** Once the output is out, no socket that a library has left open may keep a finished command running. */
export function exitOnceWritten(): void {
  process.stderr.write('', () => process.stdout.write('', () => setImmediate(() => process.exit())));
}
