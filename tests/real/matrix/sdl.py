"""What applies of the form in SDL 2: the text of Name, the chord and the pad. See form.py."""
import pygame

from form import PLACES, SIZE, record, record_pointer

# pygame does not pass on SDL's count of clicks, so this counts by SDL's rule.
DOUBLE_CLICK_MS = 500

pygame.display.init()
pygame.display.set_caption("Form")
screen = pygame.display.set_mode(SIZE)
clock, pad = pygame.time.Clock(), pygame.Rect(PLACES["Pad"])
text, last_press, last_time, count = "", None, 0, 0


def take_key(event: pygame.event.Event) -> None:
    global text
    if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
        record("name", text)
    elif event.key == pygame.K_k and event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_SHIFT:
        record("chord")
    elif event.key == pygame.K_BACKSPACE:
        text = text[:-1]


def take_button(event: pygame.event.Event) -> None:
    global last_press, last_time, count
    x, y = event.pos[0] - pad.x, event.pos[1] - pad.y
    if event.type == pygame.MOUSEBUTTONUP:
        record_pointer(f"release {event.button}", x, y)
        return
    now = pygame.time.get_ticks()
    count = count + 1 if last_press == (event.button, x, y) and now - last_time < DOUBLE_CLICK_MS else 1
    last_press, last_time = (event.button, x, y), now
    record_pointer(f"press {event.button} {count}", x, y)


while (event := pygame.event.wait()).type != pygame.QUIT:
    if event.type == pygame.TEXTINPUT:
        text += event.text
    elif event.type == pygame.KEYDOWN:
        take_key(event)
    elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button <= 3 and pad.collidepoint(event.pos):
        take_button(event)
    elif event.type == pygame.MOUSEMOTION and any(event.buttons):
        record("drag")
    elif event.type == pygame.MOUSEWHEEL:
        record("scroll", "down" if event.y < 0 else "up")
    elif event.type == pygame.WINDOWEXPOSED:
        screen.fill("white")
        screen.fill("#ff00ff", pad)
        pygame.display.flip()
