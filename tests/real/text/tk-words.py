"""Words in Tk's plain controls."""
import tkinter

window = tkinter.Tk()
tkinter.Label(window, text="Ready to begin", font=("Helvetica", 12)).pack()
tkinter.Button(window, text="Start").pack()
tkinter.Label(window, text="Count: 12").pack()
tkinter.Entry(window).pack()
tkinter.Button(window, text="Stop", background="#204080", foreground="white").pack()
tkinter.Label(window, text="Large", font=("Helvetica", 36)).pack()
window.mainloop()
