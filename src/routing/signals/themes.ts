import { readFileSync } from 'node:fs';
import { stemmer } from 'stemmer';
import { parse } from 'yaml';
import { z } from 'zod';
import { packagePath } from '../../util/package.js';

const LISTS = z
  .record(z.string(), z.string())
  .parse(parse(readFileSync(packagePath('assets', 'signals', 'themes.yaml'), 'utf8')));

/** By a stem, or two with a space between them. */
const THEMES = new Map<string, string[]>();
for (const [theme, list] of Object.entries(LISTS)) {
  for (const phrase of list.split(/\s+/)) {
    const key = phrase.split('_').map(stemmer).join(' ');
    THEMES.set(key, [...(THEMES.get(key) ?? []), `<${theme}>`]);
  }
}

/** For each stem, its themes and those of the phrase that it begins. */
export function themesOf(stems: string[]): string[][] {
  return stems.map((stem, index) => [
    ...(THEMES.get(stem) ?? []),
    ...(THEMES.get(`${stem} ${stems[index + 1]}`) ?? []),
  ]);
}
