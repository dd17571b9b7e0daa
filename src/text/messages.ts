// What members read from Coterie itself. Each language is one file in assets/messages.

import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { IntlMessageFormat } from 'intl-messageformat';
import { z } from 'zod';
import type english from '../../assets/messages/en.json';
import { packagePath } from '../util/package.js';

export type MessageKey = keyof typeof english;

/** Markdown. Values go in as they are, so pass what people wrote through `plain` first. */
export type Translate = (key: MessageKey, values?: Record<string, string | number>) => string;

const FOLDER = packagePath('assets', 'messages');
const MessageFile = z.record(z.string(), z.string());

/** ISO 639-1 codes. */
export const LANGUAGES = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.json'))
  .map((name) => basename(name, '.json'));

const files = new Map<string, Record<string, string>>();

export function messagesIn(language: string): Record<string, string> {
  const file = files.get(language) ?? MessageFile.parse(JSON.parse(readFileSync(`${FOLDER}/${language}.json`, 'utf8')));
  files.set(language, file);
  return file;
}

/** The language of a tag such as `pt-BR`, if there is a file for it. */
export function supportedLanguage(tag: string | null | undefined): string | undefined {
  const [language] = tag?.toLowerCase().split(/[-_]/) ?? [];
  return LANGUAGES.find((code) => code === language);
}

/** What a language lacks is given in English. */
export function translator(tag: string): Translate {
  const wanted = supportedLanguage(tag) ?? 'en';
  return (key, values) => {
    const language = key in messagesIn(wanted) ? wanted : 'en';
    const message = new IntlMessageFormat(messagesIn(language)[key] ?? key, language, undefined, { ignoreTag: true });
    return String(message.format(values));
  };
}

/** For what is shown where no space's language applies. */
export const inEnglish = translator('en');
