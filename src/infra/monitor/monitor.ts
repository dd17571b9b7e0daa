import type { Monitor } from '../../ports/monitor.js';
import { type Alerts, createAlerts } from './alerts.js';
import { createLog, type LogOptions } from './log.js';
import { createMetrics, type Metrics } from './metrics.js';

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
