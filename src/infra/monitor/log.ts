import { pino } from 'pino';
import { EVENTS, type EventFields, type EventName } from '../../domain/events.js';

export interface LogOptions {
  level: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  /** `plain` is one readable line, for the interactive commands. */
  format: 'json' | 'plain';
  /** Default: stderr, because stdout is for results. */
  write?: (line: string) => void;
}

/** A cause may quote a remote service, which must not be able to move the cursor or forge a line. */
function plainLine(json: string): string {
  const { level, time: _time, code: _code, event: _event, msg, cause, ...fields } = JSON.parse(json);
  const details = Object.entries(fields).map(([name, value]) => `${name}=${value}`);
  const line = `${level}: ${msg}${cause ? `: ${cause}` : ''}${details.length > 0 ? ` (${details.join(' ')})` : ''}`;
  return `${line.replace(/\p{Cc}+/gu, ' ')}\n`;
}

export function createLog(options: LogOptions): (name: EventName, fields?: EventFields) => void {
  const { level, format, write = (line) => process.stderr.write(line) } = options;
  const logger = pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    { write: (line) => write(format === 'json' ? line : plainLine(line)) },
  );
  return (name, fields) => {
    const { code, level, text } = EVENTS[name];
    logger[level]({ ...fields, code, event: name }, text);
  };
}
