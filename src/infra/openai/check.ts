import { ModelError, messageOf } from '../../domain/errors.js';
import { dayOf } from '../../domain/time.js';
import type { Check } from '../../ports/monitor.js';
import { listModels } from './discovery.js';
import { exchangeWith } from './exchange.js';
import type { Profile } from './profile.js';

const OFFERED = 8;

const figure = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 4 });

function describe({ abilities, set, reported }: Profile): string {
  const { price } = abilities;
  const source = (key: 'contextTokens' | 'takesImages', setting: string): string => {
    if (set[key] !== undefined) return `set by ${setting}`;
    return reported[key] === undefined ? `assumed: ${setting} sets it` : 'as it reports';
  };
  return [
    `Window: ${figure(abilities.contextTokens)} tokens (${source('contextTokens', 'COTERIE_CONTEXT_TOKENS')}).`,
    `Images: ${abilities.takesImages ? 'yes' : 'no'} (${source('takesImages', 'COTERIE_VISION')}).`,
    !abilities.takesTools && 'It takes no tools.',
    price && `A million tokens cost $${figure(price.prompt * 1e6)} in and $${figure(price.answer * 1e6)} out.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function warningsOf({ set, reported: { endsAt, contextTokens = Infinity } }: Profile): string[] {
  const warnings: string[] = [];
  if (endsAt)
    warnings.push(`Its provider shuts it down on ${dayOf(endsAt)}. Choose another before then, with "coterie init".`);
  if ((set.contextTokens ?? 0) > contextTokens) {
    warnings.push(`It reports a window of only ${figure(contextTokens)} tokens. Unset COTERIE_CONTEXT_TOKENS.`);
  }
  return warnings;
}

/** Sends the model a real request, and says what is known of it. */
export async function checkModel(name: string, profile: Profile): Promise<Check> {
  const { endpoint } = profile;
  try {
    await profile.ready();
    await exchangeWith(profile, {
      purpose: 'reply',
      messages: [{ role: 'user', content: 'Say hello.' }],
      maxTokens: 16,
    });
    await profile.refresh();
  } catch (error) {
    const unknown = error instanceof ModelError && error.fault === 'model';
    const others = unknown ? (await listModels(endpoint).catch(() => [])).slice(0, OFFERED) : [];
    const offer = others.length > 0 ? ` Among its models: ${others.map(({ id }) => id).join(', ')}.` : '';
    return { name, status: 'fail', detail: messageOf(error) + offer };
  }
  const warnings = warningsOf(profile);
  const detail = [`${profile.name} at ${endpoint.host} answers.`, describe(profile), ...warnings].join(' ');
  return { name, status: warnings.length > 0 ? 'warn' : 'ok', detail };
}
