/** A file's name without its extension and compression suffix, which names the model that the file holds. */
export const getFileStem = (name: string): string => name.replace(/(?:\.[a-z]\w{1,6})??(?:\.gz|\.zip)?$/i, '');
