// What members read from Coterie itself. Each language is one file in assets/messages.

import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { IntlMessageFormat } from 'intl-messageformat';
import { z } from 'zod';
import type english from '../../assets/messages/en.json';
import { UsageError } from '../domain/errors.js';
import { nearest } from '../domain/fields.js';
import { packagePath } from '../util/package.js';

export type MessageKey = keyof typeof english;

type Values = Record<string, string | number | boolean>;

/** Markdown. Values go in as they are, so pass what people wrote through `plain` first. */
export type Translate = (key: MessageKey, values?: Values) => string;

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

let keysByEnglish: Map<string, MessageKey> | undefined;

/** For a text that is held in English, such as a command's description. One that no file has stays as it is. */
export function translated(t: Translate, english: string): string {
  keysByEnglish ??= new Map(Object.entries(messagesIn('en')).map(([key, text]) => [text, key as MessageKey]));
  const key = keysByEnglish.get(english);
  return key ? t(key) : english;
}

/** Something to say, where the reader's language is not known yet. */
export type Wording = (t: Translate) => string;

/** A refusal that a member may meet. Commands give it in the space's language. */
export class WordedError extends UsageError {
  constructor(readonly wording: Wording) {
    super(wording(inEnglish));
  }
}

/** Refuses a word that is none of the valid ones, and names the nearest. */
export function noSuch(key: MessageKey, typed: string, valid: readonly string[], values?: Values): WordedError {
  const meant = nearest(typed.toLowerCase(), valid);
  return new WordedError((t) =>
    [
      t(key, { typed, ...values }),
      meant && t('usage.didYouMean', { meant }),
      t('usage.useOneOf', { valid: valid.join(', ') }),
    ]
      .filter(Boolean)
      .join(' '),
  );
}
