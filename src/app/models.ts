import { UsageError } from '../domain/errors.js';
import type { EndpointOptions } from '../infra/openai/endpoint.js';
import type { AudioModels } from '../ports/audio.js';
import type { Embedder, Model, Progress } from '../ports/model.js';
import { unsupportedMachine } from '../util/binaries.js';
import { isInstalled } from '../util/package.js';
import type { Settings } from './settings.js';

function endpointOptions(settings: Settings): EndpointOptions {
  return {
    baseUrl: settings.OPENAI_BASE_URL,
    apiKey: settings.OPENAI_API_KEY,
    timeoutMs: settings.COTERIE_MODEL_TIMEOUT * 1000,
  };
}

/** Nothing is downloaded until the model is prepared or asked. */
export async function createModel(settings: Settings, progress: Progress): Promise<Model> {
  if (!settings.COTERIE_MODEL) {
    const { createBuiltInModel } = await import('../infra/local-model/chat-model.js');
    return createBuiltInModel({
      name: settings.COTERIE_BUILT_IN_MODEL,
      directory: settings.COTERIE_MODELS_DIR,
      contextTokens: settings.COTERIE_CONTEXT_TOKENS,
      progress,
    });
  }
  const { createEndpointModel } = await import('../infra/openai/model.js');
  return createEndpointModel({
    ...endpointOptions(settings),
    model: settings.COTERIE_MODEL,
    routerModel: settings.COTERIE_ROUTER_MODEL ?? settings.COTERIE_MODEL,
    contextTokens: settings.COTERIE_CONTEXT_TOKENS,
    takesImages: settings.COTERIE_VISION,
    prices: settings.COTERIE_PRICES,
  });
}

/** What keeps local embeddings from running on this machine, if they are wanted. */
export function whyNoEmbedder({ COTERIE_EMBEDDINGS }: Settings): string | undefined {
  if (COTERIE_EMBEDDINGS !== 'local') return undefined;
  const machine = unsupportedMachine('onnxruntime-node');
  if (machine)
    return `Local embeddings cannot run on ${machine}, for which onnxruntime-node has no binary. Set COTERIE_EMBEDDINGS to a model at your endpoint, or to off.`;
  if (isInstalled('onnxruntime-node')) return undefined;
  return 'Local embeddings need one more package: run "npm install onnxruntime-node", with -g if Coterie is global, or set COTERIE_EMBEDDINGS=off.';
}

export async function createEmbedder(settings: Settings, progress: Progress): Promise<Embedder | undefined> {
  const obstacle = whyNoEmbedder(settings);
  if (obstacle) throw new UsageError(obstacle);
  if (settings.COTERIE_EMBEDDINGS === 'off') return undefined;
  if (settings.COTERIE_EMBEDDINGS === 'local') {
    const { createLocalEmbedder } = await import('../infra/local-model/embedder.js');
    return createLocalEmbedder({ directory: settings.COTERIE_MODELS_DIR, progress });
  }
  const { createEndpointEmbedder } = await import('../infra/openai/embedder.js');
  return createEndpointEmbedder({ ...endpointOptions(settings), model: settings.COTERIE_EMBEDDINGS });
}

/** The chat endpoint's key is never sent to another server. */
function audioEndpoint(settings: Settings): EndpointOptions {
  const { COTERIE_AUDIO_URL: baseUrl, COTERIE_AUDIO_KEY: key } = settings;
  const chat = endpointOptions(settings);
  if (!baseUrl && !key) return chat;
  const isSame = !baseUrl || new URL(baseUrl).origin === new URL(chat.baseUrl ?? 'https://api.openai.com').origin;
  return {
    ...chat,
    baseUrl: baseUrl ?? chat.baseUrl,
    apiKey: key ?? (isSame ? chat.apiKey : undefined),
    setBy: { url: 'COTERIE_AUDIO_URL', key: 'COTERIE_AUDIO_KEY' },
  };
}

export async function createAudio(settings: Settings): Promise<AudioModels> {
  const { COTERIE_TRANSCRIPTION_MODEL: transcriptionModel, COTERIE_SPEECH_MODEL: speechModel } = settings;
  if (!transcriptionModel && !speechModel) return {};
  const { createEndpointAudio } = await import('../infra/openai/audio.js');
  return createEndpointAudio({ ...audioEndpoint(settings), transcriptionModel, speechModel });
}
