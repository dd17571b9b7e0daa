import colours from 'picocolors';
import { examine } from '../app/checks.js';
import { SETTING_NAMES, type Settings } from '../app/settings.js';
import { nearest } from '../domain/fields.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import type { Check } from '../ports/monitor.js';
import { parseEnvFile, readEnvFile } from './shared/env-file.js';
import { progressBar } from './shared/output.js';

const MARKS: Record<Check['status'], string> = {
  ok: colours.green('ok  '),
  warn: colours.yellow('warn'),
  fail: colours.red('FAIL'),
};

function show({ name, status, detail }: Check): void {
  console.log(`${MARKS[status]}  ${colours.bold(name)}: ${detail.replaceAll('\n', '\n      ')}`);
  if (status === 'fail') process.exitCode = 1;
}

/** A misspelt setting is not an error anywhere else: it just has no effect. */
function unknownSettings(): Check[] {
  const inFile = parseEnvFile(readEnvFile() ?? '');
  return Object.keys(process.env).flatMap((name): Check[] => {
    const meant = nearest(name, SETTING_NAMES);
    if (meant === name || !(name.startsWith('COTERIE_') || (meant && name in inFile))) return [];
    const remedy = meant ? `Did you mean ${meant}?` : 'The names are in .env.example.';
    return [{ name: 'Settings', status: 'warn', detail: `no such setting, so ignored: ${name}. ${remedy}` }];
  });
}

export async function doctor(settings: Settings, { alert = false }: { alert?: boolean }): Promise<void> {
  const monitor = createMonitor({ level: 'silent', format: 'plain' });
  unknownSettings().forEach(show);
  for await (const checks of examine({ settings, monitor, progress: progressBar(), sendAlert: alert })) {
    checks.forEach(show);
  }
}
