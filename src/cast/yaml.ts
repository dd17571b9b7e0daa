import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from 'yaml';
import type { z } from 'zod';
import { messageOf, UsageError } from '../domain/errors.js';
import { MOST_PROBLEMS } from '../domain/fields.js';
import { toId } from '../domain/names.js';
import { unfenced } from './files.js';

/** Checked values, and a way to name their lines in an error. */
export interface Parsed<Values> {
  values: Values;
  /** "file, line N" for a key, or for the nearest key above it that the file has. */
  where(...path: PropertyKey[]): string;
}

const SPELLINGS = new Map([
  ['color', 'colour'],
  ['alias', 'aliases'],
]);

/** To YAML, `colour: #3f8fd8` is an empty value and a comment. */
const BARE_COLOUR = /^([ \t]*colou?r[ \t]*:)[ \t]*(#\w+)/gim;
const NO_SPACE_AFTER_KEY = /^([a-z]+:)(?=[^\s/])/gim;
/** The parser spends a kilobyte or more on each of these, so a small file of nothing else could fill the memory. */
const LIST_SIGNS = { pattern: /[[{,]|[-?] /g, most: 50_000 };

/** Reads YAML as people type it. Any mistake is a `UsageError` with the file, the line and the remedy. */
export function parseYaml<Schema extends z.ZodType>(
  file: string,
  text: string,
  schema: Schema,
): Parsed<z.output<Schema>> {
  if ((text.match(LIST_SIGNS.pattern)?.length ?? 0) > LIST_SIGNS.most) {
    throw new UsageError(
      `${file} is over the limit of ${LIST_SIGNS.most.toLocaleString('en')} list items. Shorten it.`,
    );
  }
  const lineCounter = new LineCounter();
  const source = unfenced(text)
    .replaceAll('\u00a0', ' ')
    .replace(BARE_COLOUR, '$1 "$2"')
    .replace(NO_SPACE_AFTER_KEY, '$1 ');
  // The parser's own search for repeated keys is quadratic and case-sensitive, so `tidied` does it instead.
  const document = parseDocument(source, { schema: 'failsafe', lineCounter, prettyErrors: false, uniqueKeys: false });
  const at = (offset: number): string => `${file}, line ${Math.max(1, lineCounter.linePos(offset).line)}`;
  const where = (...path: PropertyKey[]): string => at(offsetOf(document.contents, path));

  const [broken] = document.errors;
  if (broken) throw new UsageError(`${at(broken.pos[0])}: ${explain(broken)}`);

  const result = schema.safeParse(tidied(document, at) ?? {});
  if (result.success) return { values: result.data, where };
  const faults = result.error.issues.flatMap(faultsOf).slice(0, MOST_PROBLEMS);
  const lines = faults
    .map((fault) => ({ ...fault, offset: offsetOf(document.contents, fault.path) }))
    .sort((a, b) => a.offset - b.offset)
    .map(({ path, message, offset }) => {
      const key = path.findLast((step) => typeof step === 'string');
      return `${at(offset)}: ${key ? `"${key}"` : 'the file'} ${message}`;
    });
  throw new UsageError(lines.join('\n'));
}

function faultsOf(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string }[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  return issue.message
    .split('\n')
    .map((message, index) => ({ path: [...issue.path, issue.keys[index] ?? ''], message }));
}

function explain({ code, message }: YAMLError): string {
  if (code === 'TAB_AS_INDENT') return 'this line is indented with a tab. Use spaces.';
  if (code === 'MULTIPLE_DOCS') return 'a "---" line starts a second document here. Remove it.';
  return `this is not valid YAML (${message}). Check the indentation, and put quotes around a value that has a colon in it or starts with a symbol.`;
}

/** The document's values, with each key in its one spelling and empty values left out. */
function tidied(document: Document, at: (offset: number) => string): unknown {
  visit(document, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key)) continue;
        const typed = toId(String(key.value));
        const name = SPELLINGS.get(typed) ?? typed;
        if (seen.has(name)) throw new UsageError(`${at(key.range?.[0] ?? 0)}: "${name}" is set twice. Keep one.`);
        seen.add(name);
        key.value = name;
      }
    },
    Scalar(key, scalar) {
      if (key !== 'key' && scalar.type === 'PLAIN' && /^(?:|~|null)$/.test(String(scalar.value)))
        scalar.value = undefined;
    },
  });
  try {
    return document.toJS();
  } catch (error) {
    throw new UsageError(
      `${at(offsetOfAlias(document))}: ${messageOf(error)}. Put quotes around a value that starts with *.`,
    );
  }
}

function offsetOfAlias(document: Document): number {
  let offset = 0;
  visit(document, {
    Alias(_, alias) {
      offset = alias.range?.[0] ?? 0;
      return visit.BREAK;
    },
  });
  return offset;
}

function offsetOf(node: unknown, [step, ...rest]: PropertyKey[], above = 0): number {
  if (isMap(node)) {
    const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
    if (pair && isNode(pair.key)) return offsetOf(pair.value, rest, pair.key.range?.[0]);
  }
  const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
  return isNode(item) ? offsetOf(item, rest, item.range?.[0]) : above;
}
