export function Logo() {
  return (
    <span className="logo">
      <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={18} height={18} />
      Mullion <span className="muted">Studio</span>
    </span>
  );
}
