import { type Logger, LogLevel } from '@slack/web-api';
import { messageOf } from '../../src/domain/errors.js';
import type { Monitor } from '../../src/ports/monitor.js';

export function report(monitor: Monitor, during: string, error: unknown): void {
  monitor.event('platformProblem', { platform: 'slack', during, cause: messageOf(error) });
}

/** Passes on the opening words of the SDKs' warnings. What follows them can quote a payload or a token. */
export function sdkLogger(monitor: Monitor): Logger {
  const ignore = (): void => {};
  const warn = (message: unknown): void => {
    const [opening = ''] = String(message).split(/[:({["`]|xox|xapp/, 1);
    report(monitor, 'sdk', opening.slice(0, 120).trim());
  };
  return {
    debug: ignore,
    info: ignore,
    warn,
    error: warn,
    setLevel: ignore,
    setName: ignore,
    getLevel: (): LogLevel => LogLevel.WARN,
  };
}
