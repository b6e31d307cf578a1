"""Arrows move a red square and a click places it. Escape writes where it has been, and ends."""
import pygame

STEPS = {pygame.K_LEFT: (-40, 0), pygame.K_RIGHT: (40, 0), pygame.K_UP: (0, -40), pygame.K_DOWN: (0, 40)}

pygame.init()
pygame.display.set_caption("Game")
screen = pygame.display.set_mode((400, 300))
square = pygame.Rect(0, 0, 40, 40)
trail = []

while True:
    screen.fill("black")
    screen.fill("red", square)
    pygame.display.flip()
    event = pygame.event.wait()
    if event.type == pygame.MOUSEBUTTONDOWN:
        square.center = event.pos
    elif event.type == pygame.KEYDOWN and event.key in STEPS:
        square.move_ip(STEPS[event.key])
    elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
        break
    else:
        continue
    trail.append("%d,%d" % square.center)

with open("trail", "w") as file:
    print(*trail, file=file)
