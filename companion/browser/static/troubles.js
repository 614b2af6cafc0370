// What can go wrong with a browser, in plain words. The part before the semicolon is the cause, which may be said aloud.

export const TROUBLES = {
  otherTab: "Go Fish is open in another tab; only one can keep the score.",
  cannotStart: "I could not start in this browser; close other apps and try again, or update it.",
  crashed: "Something went wrong, and I have stopped; your game is saved.",
  offline: "My download has stopped; check the internet, and I will carry on from here.",
  withdrawn: "My download is no longer on offer; tap the moves for now, and open this page afresh after the game.",
  notKept: "I cannot keep myself on this device; free some space or leave private browsing, or I will need the internet every time.",
  evicted: "This browser has cleared my storage; past games may be gone, and I must download again. Add me to the home screen to be safer.",
  wiped: "This browser has cleared my storage; past games will go when this page closes, so save them from Game night.",
  full: "Cannot save the game, because this device is full; free some space. Play goes on, and I will keep trying.",
  unsaved: "Cannot save the game in this browser; allow this site to store data. Play goes on, and I will keep trying.",
  unread: "I could not read the saved games; open this page again, or allow this site to store data.",
  maySleep: "I cannot keep the screen awake; tap it, switch off battery saving, or lengthen the time until it locks.",
  cannotHear: "This browser cannot run my hearing; tap the moves, or update it.",
  outOfMemory: "This device closed me while I was getting ready to listen; tap the moves, or close other apps and open this page again.",
  refused: "I am not allowed to use the microphone; tap the moves, or allow it for this site and open this page again.",
  unanswered: "I am waiting to be allowed the microphone; answer the browser's question, or tap the moves.",
  noMicrophone: "No microphone will open; tap the moves, or close whatever is using it, and I will carry on.",
  interrupted: "I have stopped listening; end any call, and tap the screen.",
  noVoice: "This device has no English voice that works offline; my lines are on the screen. Add a voice in its speech settings.",
  voiceFailed: "My voice did not speak; my lines are on the screen, and I will try it again.",
};
