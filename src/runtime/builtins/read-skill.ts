import { z } from "zod";
import { notFound } from "../../core/not-found.js";
import { type Builtin, failure } from "./builtin.js";

export const readSkill: Builtin<{ name: string }> = {
  description:
    "Gives the instructions of a skill that is on offer. Read a skill before doing what it describes.",
  arguments: z.object({ name: z.string() }),
  async answer({ name }, { plan }) {
    const offered = plan.agent?.offerSkills ?? [];
    const skill = offered.includes(name) ? plan.version.definition.skills.get(name) : undefined;
    return skill
      ? { content: skill.instructions }
      : failure(notFound("offered skill", name.slice(0, 256), offered).detail);
  },
};
