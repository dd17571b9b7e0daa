import { HOUR, SECOND } from '../../domain/time.js';
import type { Abilities } from '../../ports/model.js';
import { createCooldown } from '../../util/async.js';
import { type Dialect, guessDialect } from './dialect.js';
import { discover, type Facts } from './discovery.js';
import type { Endpoint } from './endpoint.js';

/** Where nothing can be learned. A server of one's own may drop what overruns its window without a word. */
const ASSUMED = {
  hosted: { contextTokens: 32_000, takesImages: true },
  own: { contextTokens: 4096, takesImages: false },
};
const DISCOVERY_MS = 4 * SECOND;
/** Looks that may follow one another while the endpoint has more to tell. */
const EAGER_LOOKS = 3;

/** What the operator has set, which wins over what the endpoint reports. */
export type Overrides = Partial<Omit<Abilities, 'takesTools'>>;

/** All that this process knows of one model: what was set, what the endpoint reports, and what its answers have shown. */
export class Profile {
  reported: Facts = {};
  dialect: Dialect;
  /** Replies in a row that began with a tool call. */
  callsInARow = 0;
  /** It has shown that it calls a tool only when there is a reason. */
  trustedWithTools = false;
  readonly toolsWithheld: ReturnType<typeof createCooldown> = createCooldown(HOUR);

  readonly #fresh = createCooldown(HOUR);
  #looks = 0;
  #firstLook: Promise<void> | undefined;

  constructor(
    readonly name: string,
    readonly endpoint: Endpoint,
    readonly set: Overrides,
  ) {
    this.dialect = guessDialect(endpoint);
  }

  get abilities(): Abilities {
    const { set, reported, dialect } = this;
    const assumed = ASSUMED[this.endpoint.hosted ? 'hosted' : 'own'];
    const window = set.contextTokens ?? reported.contextTokens ?? assumed.contextTokens;
    return {
      contextTokens: Math.min(window, dialect.window ?? Infinity),
      takesImages: !dialect.refuses.has('images') && (set.takesImages ?? reported.takesImages ?? assumed.takesImages),
      takesTools: !dialect.refuses.has('tools') && !this.toolsWithheld.lasts() && reported.takesTools !== false,
      price: set.price ?? reported.price,
    };
  }

  /** Requests run side by side, so what one has learned is added to what the others have. */
  learn(dialect: Dialect): void {
    const { refuses, reasons, window = Infinity } = this.dialect;
    this.dialect = {
      ...dialect,
      reasons: reasons || dialect.reasons,
      refuses: new Set([...refuses, ...dialect.refuses]),
      window: window < (dialect.window ?? Infinity) ? window : dialect.window,
    };
  }

  /** Waits for the first look at the endpoint. */
  ready(): Promise<void> {
    this.#firstLook ??= this.#look();
    return this.#firstLook;
  }

  /** For after an answer: Ollama tells its window only once the model is loaded, and any server can be restarted with another. */
  async refresh(): Promise<void> {
    if (!this.#fresh.lasts() || (this.reported.unsure && this.#looks < EAGER_LOOKS)) await this.#look();
  }

  async #look(): Promise<void> {
    this.#looks++;
    this.#fresh.begin();
    const before = this.reported.contextTokens;
    const found = await discover(this.endpoint, this.name, AbortSignal.timeout(DISCOVERY_MS));
    this.reported = { ...this.reported, ...found };
    if (this.reported.contextTokens !== before) this.dialect = { ...this.dialect, window: undefined };
    // Only a server of one's own has these switches: a provider that is built on vLLM sets its own terms.
    const { thinkingSwitch } = this.reported;
    if (thinkingSwitch && !this.endpoint.hosted) this.dialect.thinkingOff.add(thinkingSwitch);
  }
}
