"""Looks at the keys and the first button 60 times a second, and prints each that has gone down."""
import pygame

KEYS: dict[str, int] = {"a": pygame.K_a, "b": pygame.K_b, "space": pygame.K_SPACE}

pygame.display.init()
pygame.display.set_mode((400, 100))
clock = pygame.time.Clock()
were_down: set[str] = set()

while not pygame.event.get(pygame.QUIT, pump=True):
    pygame.event.clear(pump=False)
    down = {name for name, key in KEYS.items() if pygame.key.get_pressed()[key]}
    if pygame.mouse.get_pressed()[0]:
        down.add("button")
    with open("seen", "a", encoding="utf-8") as seen:
        seen.writelines(f"{name} " for name in down - were_down)
    were_down = down
    clock.tick(60)
