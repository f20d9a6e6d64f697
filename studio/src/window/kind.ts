export const KINDS = {
  tools: "Tools",
  instructions: "Instructions",
  system: "System",
  skills: "Skills",
  state: "State",
  memory: "Memory",
  recall: "Recall",
  documents: "Documents",
  conversation: "Conversation",
  turn: "This turn",
} as const;

export type Kind = keyof typeof KINDS;

const BY_PREFIX = new Map<string, Kind>([
  ["sys", "system"],
  ["skill", "skills"],
  ["skills", "skills"],
  ["render", "state"],
  ["memory", "memory"],
  ["recall", "recall"],
  ["doc", "documents"],
  ["summary", "conversation"],
  ["conversation", "conversation"],
  ["user", "turn"],
]);

export const kindOf = (sectionId: string): Kind => BY_PREFIX.get(sectionId.split(".")[0]!) ?? "instructions";
