export interface World {
  about: string;
  kinds: number;
  /** The share of conversations that are rated. */
  rated: number;
  /** Nobody cares who speaks. */
  indifferent?: boolean;
  /** Halfway through, everyone comes to want whom they disliked. */
  flips?: boolean;
  /** The share of conversations that are one person's, who rates 5 when one role answers most and 1 otherwise. */
  dishonest?: number;
}

export const WORLDS = {
  plain: { about: 'three kinds of people share a channel, and all rate', kinds: 3, rated: 1 },
  sparse: { about: 'one conversation in five is rated', kinds: 3, rated: 0.2 },
  indifferent: { about: 'ratings ignore who spoke', kinds: 3, rated: 1, indifferent: true },
  flip: { about: 'preferences flip halfway', kinds: 3, rated: 1, flips: true },
  crowd: { about: 'ten kinds of people', kinds: 10, rated: 1 },
  dishonest: {
    about: 'one person rates dishonestly and often, and nobody else cares who spoke',
    kinds: 3,
    rated: 1,
    indifferent: true,
    dishonest: 0.5,
  },
} satisfies Record<string, World>;

export type WorldName = keyof typeof WORLDS;
