def wins(board, column, seat):
    row = max(row for row in range(6) if not board[row][column])

    def run(down, across):
        y, x, length = row + down, column + across, 0
        while 0 <= y < 6 and 0 <= x < 7 and board[y][x] == seat:
            y, x, length = y + down, x + across, length + 1
        return length

    return any(
        run(down, across) + run(-down, -across) >= 3 for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
    )
