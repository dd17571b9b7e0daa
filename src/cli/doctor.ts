import colours from 'picocolors';
import { examine } from '../app/checks.js';
import type { Settings } from '../app/settings.js';
import type { Check } from '../domain/check.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import { progressBar } from './kit/progress.js';

const MARKS: Record<Check['status'], string> = {
  ok: colours.green('ok  '),
  warn: colours.yellow('warn'),
  fail: colours.red('FAIL'),
};

export async function doctor(settings: Settings, { alert = false }: { alert?: boolean }): Promise<void> {
  const monitor = createMonitor({ level: 'silent', format: 'plain' });
  for await (const checks of examine({ settings, monitor, progress: progressBar(), sendAlert: alert })) {
    for (const { name, status, detail } of checks) {
      console.log(`${MARKS[status]}  ${colours.bold(name)}: ${detail.replaceAll('\n', '\n      ')}`);
      if (status === 'fail') process.exitCode = 1;
    }
  }
}
