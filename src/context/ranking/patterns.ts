export const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;

export const either = (list: string) => `(?:${list.trim().split(/\s+/).join("|")})`;

export const pattern = (source: string) => new RegExp(source, "u");
