import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ModelError, messageOf, UsageError } from '../../domain/errors.js';
import type { Completion, Model, ModelRequest, Progress } from '../../ports/model.js';
import { modelFolder } from './cache.js';
import type { ChatRequest } from './chat.js';
import { CONTEXT_TOKENS, GRAPH_FILE } from './llama-config.js';
import { createModelProcess } from './model-process.js';

/** The first is the default. See docs/models.md for why. */
const FAMILY = [
  { size: '1.7B', download: '3.4 GB', bits: 4 },
  { size: '360M', download: '0.7 GB', bits: 8 },
  { size: '135M', download: '0.3 GB', bits: 8 },
] as const;

const REMEDY = 'To use another model, run "coterie init".';

function choose(name: string = FAMILY[0].size): (typeof FAMILY)[number] {
  const wanted = name.toUpperCase().replace(/^(HUGGINGFACETB\/)?SMOLLM2-|-INSTRUCT$/g, '');
  const found = FAMILY.find(({ size }) => size === wanted);
  if (!found) {
    const sizes = FAMILY.map(({ size }) => size).join(', ');
    throw new UsageError(`COTERIE_BUILT_IN_MODEL must be one of ${sizes}. ${REMEDY}`);
  }
  return found;
}

export function createBuiltInModel(options: { name?: string; directory?: string; progress: Progress }): Model {
  const { size, download, bits } = choose(options.name);
  const name = `SmolLM2-${size}-Instruct`;
  const label = `${name} (built in)`;
  // The suffix is the version of the converted format.
  const folder = modelFolder(options.directory, `HuggingFaceTB/${name}-q${bits}-v1`);
  const child = createModelProcess<ChatRequest | 'prepare', Completion | undefined>(
    'chat-process.js',
    [`HuggingFaceTB/${name}`, folder, String(bits)],
    options.progress,
  );

  async function call(request: ChatRequest | 'prepare', signal?: AbortSignal): Promise<Completion | undefined> {
    try {
      return await child.call(request, signal);
    } catch (error) {
      signal?.throwIfAborted();
      throw new ModelError('unreachable', `The built-in model cannot run. ${messageOf(error)} ${REMEDY}`);
    }
  }

  async function complete({ messages, maxTokens, temperature, json, signal }: ModelRequest): Promise<Completion> {
    const completion = await call({ messages, maxTokens, temperature, json }, signal);
    if (!completion?.text) throw new ModelError('empty', `The built-in model gave no answer. ${REMEDY}`);
    return completion;
  }

  const abilities = { contextTokens: CONTEXT_TOKENS, takesImages: false, takesTools: false };
  return {
    label,
    ...abilities,
    abilities: async () => abilities,
    small: true,
    metered: false,
    prepare: async () => void (await call('prepare')),
    complete,
    async check() {
      if (!existsSync(join(folder, GRAPH_FILE))) {
        const detail = `${label} is fetched from huggingface.co on first use (${download}). ${REMEDY}`;
        return [{ name: 'Model', status: 'warn', detail }];
      }
      try {
        await complete({ purpose: 'reply', messages: [{ role: 'user', content: 'Say hello.' }], maxTokens: 4 });
        return [{ name: 'Model', status: 'ok', detail: `${label} answers. It is small. ${REMEDY}` }];
      } catch (error) {
        return [{ name: 'Model', status: 'fail', detail: messageOf(error) }];
      }
    },
    close: child.close,
  };
}
