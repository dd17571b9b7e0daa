import type { Insight } from '../schemas.js';

/** What one conversation suggests, before it is merged with what the space knows. */
export interface Lesson extends Pick<Insight, 'type' | 'text' | 'source' | 'role' | 'stage' | 'confidence'> {
  /** What it speaks for or against, such as `role:coach`. Null if only its words say. */
  subject: string | null;
  /** It holds for this person's archetype, and not for everyone. */
  personal: boolean;
}

export const LESSONS = { fewest: 3, most: 5 } as const;
