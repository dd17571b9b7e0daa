/** A person's message in a transcript, with as much as that says of it. */
export interface ExportedMessage {
  text: string;
  id?: string;
  author?: string;
  /** The platform's, which tells apart two people of one name. */
  authorId?: string;
  at?: number;
}

/** Reads one platform's exports. A record is a JSON object, with its own keys in lower case. */
export interface ExportReader {
  takes(record: Record<string, unknown>): boolean;
  /** Is shown every record before any is read, since a name may be given only further on. */
  learn?(record: Record<string, unknown>): void;
  /** Undefined for what no person said. It throws a `UsageError` for a record that is malformed. */
  read(record: Record<string, unknown>): Promise<ExportedMessage | undefined>;
}
