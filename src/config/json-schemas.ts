import { type ZodType, z } from "zod";
import { Published } from "../plan/published.ts";
import { Config } from "./config.ts";

/** Draft 7, which every editor reads. */
function jsonSchemaOf(schema: ZodType, title: string): object {
  return {
    title,
    ...z.toJSONSchema(schema, {
      target: "draft-7",
      io: "input",
      // zod leaves out the default of a value that is tidied before it is checked.
      override({ zodSchema, jsonSchema }) {
        if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
      },
    }),
  };
}

/** The files under schemas/, which `npm run schemas` writes. */
export const SCHEMAS = {
  "config.schema.json": jsonSchemaOf(Config, "Plan Council's config, .github/plan-council.yml"),
  "plan.schema.json": jsonSchemaOf(Published, "A Plan Council session's plan.json"),
};
