export interface Server {
  /** A server on one's own machine often takes none. */
  apiKey: string | undefined;
  baseURL: string | undefined;
  /** Whether it is OpenAI's own. */
  own: boolean;
  /**
   * Whether it can hold a reply to a schema and still call tools. Where a grammar enforces the schema, as it
   * does on most local servers, the model can write nothing else, and so would never read the code.
   */
  strict: boolean;
}
