import type OpenAI from 'openai';
import { z } from 'zod';
import { ModelError } from '../../domain/errors.js';
import type { AudioModels, Speech, SpeechRequest, Transcription, TranscriptionRequest } from '../../ports/audio.js';
import { createEndpoint, type EndpointOptions, lenient, throwIfErrorBody } from './endpoint.js';

/** For a provider that reports no tokens: a thousand a minute, and a second for each 4 kB, as in a voice message. */
const ESTIMATE = { tokensPerSecond: 1000 / 60, bytesPerSecond: 4000 };
/** Some servers send WAV whatever was asked for. */
const WAV = /^audio\/(x-)?wav/i;

const Transcribed = z.object({
  text: z.string(),
  usage: lenient(z.object({ total_tokens: z.number().optional(), seconds: z.number().optional() })),
});

export interface AudioOptions extends EndpointOptions {
  transcriptionModel: string | undefined;
  speechModel: string | undefined;
}

/** OpenAI goes by a file's ending, and knows Ogg by only one of its three. */
function fileOf({ recording: { name, data, mediaType } }: TranscriptionRequest): File {
  const ending =
    /\.\w{2,4}$/.exec(name.toLowerCase())?.[0] ?? `.${/\/(?:x-)?(\w+)/.exec(mediaType ?? '')?.[1] ?? 'ogg'}`;
  return new File([new Uint8Array(data)], `recording${ending.replace(/\.(oga|opus)/, '.ogg')}`, { type: mediaType });
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/\P{L}/gu, '');
}

export function createEndpointAudio({ transcriptionModel, speechModel, ...options }: AudioOptions): AudioModels {
  const endpoint = createEndpoint(options);

  function transcribe(model: string, request: TranscriptionRequest): Promise<Transcription> {
    const prompt = `${request.names.join(', ')}.`;
    async function attempt(client: OpenAI, signal: AbortSignal): Promise<Transcription> {
      const body = await client.audio.transcriptions.create({ model, file: fileOf(request), prompt }, { signal });
      throwIfErrorBody(body);
      const { text, usage } = Transcribed.safeParse(body).data ?? {};
      if (text === undefined)
        throw new ModelError(
          'model',
          `"${model}" at ${endpoint.host} gave no transcript. Check COTERIE_TRANSCRIPTION_MODEL.`,
        );
      const seconds = usage?.seconds ?? request.recording.data.length / ESTIMATE.bytesPerSecond;
      // Given silence, these models read their prompt back, which would call the whole cast.
      const isEcho = request.names.length > 1 && lettersOf(text) === lettersOf(prompt);
      return {
        text: isEcho ? '' : text.trim(),
        tokens: Math.ceil(usage?.total_tokens ?? seconds * ESTIMATE.tokensPerSecond),
      };
    }
    return endpoint.call(model, attempt, request.signal);
  }

  function speak(model: string, { text: input, voice, signal }: SpeechRequest): Promise<Speech> {
    async function attempt(client: OpenAI, signal: AbortSignal): Promise<Speech> {
      const response = await client.audio.speech.create({ model, input, voice, response_format: 'mp3' }, { signal });
      const type = response.headers.get('content-type') ?? '';
      if (type.includes('json')) throwIfErrorBody(await response.clone().json());
      const data = new Uint8Array(await response.arrayBuffer());
      if (data.length === 0 || /json|^text\//.test(type))
        throw new ModelError('model', `"${model}" at ${endpoint.host} gave no audio. Check COTERIE_SPEECH_MODEL.`);
      return WAV.test(type)
        ? { data, mediaType: 'audio/wav', extension: 'wav' }
        : { data, mediaType: 'audio/mpeg', extension: 'mp3' };
    }
    return endpoint.call(model, attempt, signal);
  }

  return {
    ...(transcriptionModel && { transcribe: (request) => transcribe(transcriptionModel, request) }),
    ...(speechModel && { speak: (request) => speak(speechModel, request) }),
  };
}
