import { loadTemplates } from "../adapters/templates.ts";
import { PROTOCOLS } from "../protocols/index.ts";

export const templates = loadTemplates(PROTOCOLS.map((protocol) => protocol.templates));
