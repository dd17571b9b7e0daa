import type { z } from 'zod';
import { SETTING_GROUPS } from '../src/app/setting-schema.js';

const INTRODUCTION = `# Settings

<!-- Written from src/app/setting-schema.ts by \`npm run docs\`. Edit that, not this. -->

Settings come from the environment, or else from \`.env\` in the current folder, as UTF-8. Put quotes around a value that holds
a \`#\`. A folder may begin with \`~/\`. An empty value means unset, and in the environment it hides the file's:
\`DISCORD_TOKEN= coterie\` opens the chat.`;

/** What the schema makes of no value, as a person would type it. */
function defaultOf(setting: z.ZodType): string {
  const value = setting.parse(undefined);
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return value === null ? 'none' : String(value ?? '');
}

export function settingsManual(): string {
  const sections = SETTING_GROUPS.map(({ title, page, settings }) => {
    const lines = Object.entries(settings).map(([name, setting]) => {
      const value = defaultOf(setting);
      return `- \`${name}${value && `=${value}`}\`: ${setting.description}.`;
    });
    return `## [${title}](${page})\n\n${lines.join('\n')}`;
  });
  return `${[`${INTRODUCTION} A value shown is the default.`, ...sections].join('\n\n')}\n`;
}

export function exampleEnvFile(): string {
  const sections = SETTING_GROUPS.map(({ title, page, settings }) => {
    const lines = Object.entries(settings).map(([name, setting]) => {
      const value = defaultOf(setting);
      return `# ${setting.description}${value && `. Default: ${value}`}\n${name}=`;
    });
    return `# --- ${title} (docs/${page})\n${lines.join('\n')}`;
  });
  const top =
    '# Copy to .env, or run "coterie init". The environment wins over this file, and an empty value means unset.';
  return `${[top, ...sections].join('\n\n')}\n`;
}
