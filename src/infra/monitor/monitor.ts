import { pino } from 'pino';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { EventFields, EventName } from '../../domain/events.js';
import { EVENTS } from '../../domain/events.js';
import { SECOND } from '../../domain/time.js';
import type { Jobs } from '../../ports/jobs.js';
import type { Monitor } from '../../ports/monitor.js';
import type { Store } from '../../store/store.js';
import { within } from '../../util/async.js';
import type { Alerts } from './alerts.js';
import { createAlerts } from './alerts.js';

interface LogOptions {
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

/** What is measured at the moment of a scrape. */
interface GaugeSources {
  store: Store;
  jobs: Jobs;
  queues: readonly string[];
}

interface Metrics {
  record(name: EventName, fields: EventFields): void;
  /** In Prometheus's text format. */
  render(sources: GaugeSources): Promise<string>;
}

const BUCKETS = [0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 60];
const GAUGE_TIMEOUT_MS = 2 * SECOND;

/** While its source is down a gauge is left out: a stale or zero value would mislead. */
async function refresh(gauge: Gauge, queue: string, reading: Promise<number>): Promise<void> {
  try {
    gauge.set({ queue }, await within(GAUGE_TIMEOUT_MS, reading));
  } catch {
    gauge.remove({ queue });
  }
}

function createMetrics(): Metrics {
  const registry = new Registry();
  const metric = (name: string, label: string, help: string) => ({
    name: `coterie_${name}`,
    help,
    labelNames: [label],
    registers: [registry],
  });
  const timer = (name: string, label: string, help: string): Histogram =>
    new Histogram({ ...metric(name, label, help), buckets: BUCKETS });

  const events = new Counter(metric('events_total', 'event', 'Events, whether or not the log level shows them'));
  const decisions = new Counter(metric('decisions_total', 'source', 'Turns decided, by what settled them'));
  const tokens = new Counter(metric('model_tokens_total', 'purpose', 'Tokens used by model calls'));
  const predictions = new Counter(metric('predictions_total', 'result', "Predictions of a person's next move"));
  const modelSeconds = timer('model_seconds', 'purpose', 'Duration of model calls');
  const replySeconds = timer('reply_seconds', 'platform', 'Time from a message to a posted reply');
  const depth = new Gauge(metric('queue_depth', 'queue', 'Jobs waiting or running, over all processes'));
  const setAside = new Gauge(metric('jobs_set_aside', 'queue', 'Jobs that kept failing, over all processes'));

  // Starting at 0 lets a rate see the first occurrence.
  for (const event of Object.keys(EVENTS)) events.inc({ event }, 0);
  let watchingProcess = false;

  return {
    record(name, { source = 'unknown', purpose = 'unknown', platform = 'unknown', ms, tokens: used = 0, hit }) {
      events.inc({ event: name });
      const seconds = ms !== undefined && Number.isFinite(ms) ? Math.max(0, ms) / SECOND : undefined;
      if (name === 'decided' || name === 'stayedQuiet') decisions.inc({ source });
      if (name === 'predictionChecked') predictions.inc({ result: hit ? 'hit' : 'miss' });
      if (name === 'replyPosted' && seconds !== undefined) replySeconds.observe({ platform }, seconds);
      if (name === 'modelCalled' && seconds !== undefined) modelSeconds.observe({ purpose }, seconds);
      if (name === 'modelCalled' && used > 0 && Number.isFinite(used)) tokens.inc({ purpose }, used);
    },

    async render({ store, jobs, queues }) {
      // Watching the event loop has a cost, which only a process that is scraped should pay.
      if (!watchingProcess) collectDefaultMetrics({ register: registry });
      watchingProcess = true;
      await Promise.all(
        queues.flatMap((queue) => [
          refresh(depth, queue, jobs.depth(queue)),
          refresh(setAside, queue, store.failures.count({ queue, setAside: true })),
        ]),
      );
      return registry.metrics();
    },
  };
}

export interface ProcessMonitor extends Monitor, Alerts {
  metrics: Metrics['render'];
}

export function createMonitor(options: LogOptions): ProcessMonitor {
  const log = createLog(options);
  const metrics = createMetrics();
  const event: Monitor['event'] = (name, fields = {}) => {
    log(name, fields);
    metrics.record(name, fields);
  };
  return { event, ...createAlerts(event), metrics: metrics.render };
}
