export const CATEGORIES = [
  "code",
  "company",
  "financial report",
  "github",
  "news",
  "pdf",
  "people",
  "personal site",
  "research",
  "research paper",
  "tweet",
  "video",
] as const;
export type Category = (typeof CATEGORIES)[number];
