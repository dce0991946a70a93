// What people call the things that are not features.

const ROLES = {
  subject:
    "subject|subj|sub|sid|person|pid|user|uid|identity|individual|participant|speaker|spk|client|patient|writer|signer|sujet|sujeto|proband",
  /** Often the subject, but not always. */
  label: "label|lbl|class|classe|target|y|id|name|gnd",
  /** Two fingers of one person are two identities. */
  instance: "finger|eye|hand|side|palm",
  session: "session|sess|visit|day",
  sample: "sample|rep|repetition|trial|impression|capture|attempt|instance|take|shot|frame|segment|beat|acquisition",
  file: "file|filepath|fname|path|image|img|imagepath|imgpath|imagefile|utterance|utt",
  index: "index|idx|row|rowname|no|nr|unnamed\\d+|indexlevel\\d+|level0",
  time: "time|timestamp|date|datetime",
  other:
    "age|sex|gender|split|set|fold|partition|group|sensor|device|camera|cam|database|dataset|db|note|comment|remark|quality",
};

export type Role = keyof typeof ROLES;

const PATTERNS = Object.entries(ROLES).map(
  ([role, words]) =>
    [role as Role, new RegExp(`^(${words})(e?s)?((id|idx|index|no|nr|num|number|name|label|code)s?)?$`)] as const,
);

/** Letter case, spaces and punctuation do not tell names apart. */
export const plainName = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export function roleOf(name: string): Role | undefined {
  const plain = plainName(name);
  return PATTERNS.find(([, pattern]) => pattern.test(plain))?.[0];
}

/** A folder or a value that names an occasion or a part of a database, and so not a person. */
export const isOccasion = (name: string): boolean =>
  /^(\d+(st|nd|rd|th))?(session|sess|visit|day|train(ing)?|test(ing)?|val(id|idation)?|dev|eval|gallery|probes?|query|enroll?(ment)?|references?|verif(y|ication))(set)?\d*$/.test(
    plainName(name),
  );
