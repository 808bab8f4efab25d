// Sample: C:\Users\Jane Doe\go   C:\\Users\\jane   C:/Users/jane
const WINDOWS_HOME =
  /[A-Z]:(?:\\{1,8}|\\?\/)(?:Users|Documents and Settings)(?:\\{1,8}|\\?\/)(?:[^\s\\/"'<>:|]{1,64}(?: [^\s\\/"'<>:|]{1,64}){1,3}(?=[\\/])|[^\s\\/"'`<>:|,;)\]]{1,64})/gi;
// Sample: /home/jane/infra   \/Users\/jane   /mnt/c/Users/jane   /root/.cache   _/home/jane/src/foo.Bar
const UNIX_HOME =
  /(?<=^|[^\w.~\\-]|(?<!\w)_|\\[nt]|\[[\d;]{0,12}m|(?:^|\s)-[A-Za-z])(?:(?:\/(?:mnt\/[a-z]|cygdrive\/[a-z]|[a-z]|var|usr|export|private|System\/Volumes\/Data))?\\?\/(?:home|Users)\\?\/[^\s\\/"'`<>:|,;()[\]]{1,64}|(?<!:\/)\\?\/root(?![\w.-]))/g;
// Sample: %2Fhome%2Fjane%2Finfra
const ENCODED_HOME = /%2F(?:home|Users)%2F[\w.-]{1,64}/g;

// Sample: logs.tgz/home/jane/infra/crash.log, since tar and zip drop a path's leading slash
const ARCHIVED_HOME = /(?<=\.(?:zip|tar|tgz|gz)\/(?:\.\/)?)(?:[A-Z]:?\/)?(?:home|Users)\/[^/]{1,64}(?=\/)/gi;

/** Replaces each home directory, which names a person, with `~`. */
export function hideHomes(text: string): string {
  return text.replace(WINDOWS_HOME, "~").replace(UNIX_HOME, "~").replace(ENCODED_HOME, "~").replace(ARCHIVED_HOME, "~");
}
